// Plays spins in batches. Most of them lose, and a batch sheds those without a branch each.
#pragma once

#include <numeric>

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

    // Gives each spin's prize, which `is_fault` past kMaxCredits or kMaxScreens.
    void play(const Batch& batch, PerSpin<Prize>& prizes);

    // The same, and calls on_win(spin, step, reading) for each screen that wins, with its wins.
    template <typename OnWin>
    void play_listing_wins(const Batch& batch, PerSpin<Prize>& prizes, const OnWin& on_win) {
        reading_.lists_wins = true;
        play_screens(batch, prizes, on_win);
        reading_.lists_wins = false;
    }

  private:
    static constexpr std::size_t kScreens = 128;

    template <typename OnWin>
    void play_screens(const Batch& batch, PerSpin<Prize>& prizes, const OnWin& on_win) {
        std::fill_n(prizes.begin(), batch.size, Prize{});
        const std::size_t picked = pick_possible_winners(batch);
        for (std::size_t first = 0; first < picked; first += kScreens) {
            const std::size_t size = std::min(kScreens, picked - first);
            land(batch, &picks_[first], size);
            play_out(&picks_[first], size, prizes, on_win);
        }
    }

    // Takes all the screens through each step together: one alone would keep the processor waiting.
    template <typename OnWin>
    void play_out(const std::uint16_t* spins, std::size_t size, PerSpin<Prize>& prizes,
                  const OnWin& on_win) {
        const bool has_scatters = !sieve_.tables.scatters.empty();
        std::array<std::uint8_t, kScreens> live;
        std::iota(live.begin(), live.end(), std::uint8_t{0});
        for (std::size_t step = 0; size > 0 && step < kMaxScreens; ++step) {
            std::array<Word, kScreens> glances;
            reader_.glance(screens_.data(), Slots(live.data(), size), glances.data());
            // Those whose symbols may win go first, so that branches fall in runs.
            std::array<std::uint8_t, kScreens + 1> sorted;
            std::size_t to_read = 0;
            for (std::size_t index = 0; index < size; ++index) {
                sorted[to_read] = live[index];
                to_read += glances[live[index]] != 0;
            }
            for (std::size_t index = 0; index < size && has_scatters; ++index) {
                const std::uint8_t slot = sorted[to_read] = live[index];
                const bool unknown = step > 0 || counted_[spins[slot]];
                to_read += std::size_t{glances[slot] == 0} & std::size_t{unknown};
            }
            std::size_t left = 0;
            for (std::size_t index = 0; index < to_read; ++index) {
                const std::uint8_t slot = sorted[index];
                reader_.read(screens_[slot], glances[slot], step, reading_);
                add(prizes[spins[slot]], reading_.prize);
                if (reading_.prize.wins()) on_win(spins[slot], step, reading_);
                if (!reading_.removed) continue;
                removed_[slot] = reading_.removed;
                live[left++] = slot;
            }
            size = left;
            reader_.drop(screens_.data(), Slots(live.data(), size), removed_.data());
        }
        for (std::size_t index = 0; index < size; ++index)
            prizes[spins[live[index]]] = {kTooMuch, 0};
    }

    void land(const Batch& batch, const std::uint16_t* spins, std::size_t size);
    std::size_t pick_possible_winners(const Batch& batch);
    void add_line_wins(std::size_t block, std::size_t picked, PerSpin<Prize>& prizes);
    Prize read_packed(std::size_t code);

    const Sieve& sieve_;
    std::size_t reels_;
    std::size_t batch_size_;
    Reader reader_;
    std::array<const Window*, kMaxReels> landed_{};

    // Only for packed screens, whose lines are read without the reader.
    std::unique_ptr<LineRules> rules_;
    std::vector<Packing::Words> line_masks_;
    SparseTable line_credits_;  // By code, one more than the credits of a small win without awards.

    Sums sums_;
    std::array<Screen, kScreens> screens_;
    std::array<CellSet, kScreens> removed_;
    Reading reading_;
    PerSpin<LineBits> open_{};
    PerSpin<bool> counted_{};  // False if the sieve has ruled out a scatter win as the spin lands.
    Picks picks_{};
};

}  // namespace pyprobe::slots
