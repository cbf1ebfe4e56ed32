// Plays spins in batches. Most of them lose, and a batch sheds those without a branch each.
#pragma once

#include "slots/screen/line_rules.hpp"
#include "slots/screen/reader.hpp"
#include "slots/screen/sieve.hpp"

namespace pyprobe::slots {

// Each thread needs its own. The sieve must outlive it.
class Player {
  public:
    explicit Player(const Sieve& sieve);

    // The largest batch that takes only milliseconds, even if every line of it must be read.
    std::size_t batch_size() const { return batch_size_; }

    // Gives each spin's prize, which may be a fault.
    void play(const Batch& batch, PerSpin<Prize>& prizes);

    // The same, and calls on_win(spin, step, reading) for each screen that wins, with its wins.
    template <typename OnWin>
    void play_listing_wins(const Batch& batch, PerSpin<Prize>& prizes, const OnWin& on_win) {
        reading_.lists_wins = true;
        play_screens(batch, prizes, on_win);
        reading_.lists_wins = false;
    }

  private:
    template <typename OnWin>
    void play_screens(const Batch& batch, PerSpin<Prize>& prizes, const OnWin& on_win) {
        std::fill_n(prizes.begin(), batch.size, Prize{});
        const std::size_t picked = pick_possible_winners(batch);
        for (std::size_t pick = 0; pick < picked; ++pick) {
            const std::size_t spin = picks_[pick];
            land(batch, spin);
            prizes[spin] = reader_.play(screen_, reading_,
                                        [&](std::size_t step) { on_win(spin, step, reading_); });
        }
    }

    void land(const Batch& batch, std::size_t spin) {
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            screen_[reel] = landed_[reel][batch.columns[reel][spin]];
        }
    }

    template <typename Flag>
    std::size_t pick(const PerSpin<Flag>& flags, std::size_t size);
    std::size_t pick_possible_winners(const Batch& batch);
    void add_line_wins(std::size_t block, std::size_t picked, PerSpin<Prize>& prizes);
    Prize read_packed(std::size_t code);

    const Sieve& sieve_;
    std::size_t reels_;
    std::size_t batch_size_;
    Reader reader_;
    std::array<const Window*, kMaxReels> landed_{};

    // Only for packed screens, whose lines are read without the reader.
    std::optional<LineRules> rules_;
    std::vector<Packing::Words> line_masks_;
    SparseTable line_credits_;  // By code, one more than the credits of a small win without awards.

    Sums sums_;
    Screen screen_;
    Reading reading_;
    PerSpin<Word> reached_{};
    PerSpin<LineBits> open_{};
    PerSpin<std::uint16_t> picks_{};
};

}  // namespace pyprobe::slots
