// Plays spins in batches. Most of them lose, and a batch sheds those without a branch each.
#pragma once

#include "slots/screen/column_filter.hpp"
#include "slots/screen/line_rules.hpp"
#include "slots/screen/screen_batch.hpp"
#include "slots/screen/wide_player.hpp"

namespace pyprobe::slots {

// The largest batch that takes only milliseconds, even if every line of it must be read.
std::size_t batch_size_for(const SpinTables& tables);

// Each thread needs its own. The filter must outlive it.
class Player {
  public:
    explicit Player(const ColumnFilter& filter);

    std::size_t batch_size() const { return batch_size_; }

    // Gives each spin's prize, which `is_fault` past kMaxCredits or kMaxScreens.
    void play(const Batch& batch, PerSpin<Prize>& prizes);

    // The same, and calls on_win(spin, step, reading) for each screen that wins, with its wins.
    template <typename OnWin>
    void play_listing_wins(const Batch& batch, PerSpin<Prize>& prizes, const OnWin& on_win) {
        screens_.list_wins(true);
        play_screens(batch, pick_possible_winners(batch), prizes, ignore, on_win);
    }

    // The same, and calls on_screen(spin, step, screen) for every screen, before its on_win.
    template <typename OnScreen, typename OnWin>
    void play_showing_screens(const Batch& batch, PerSpin<Prize>& prizes, const OnScreen& on_screen,
                              const OnWin& on_win) {
        screens_.list_wins(true);
        std::iota(picks_.begin(), picks_.end(), std::uint16_t{0});
        play_screens(batch, batch.size, prizes, on_screen, on_win);
    }

  private:
    static constexpr auto ignore = [](std::size_t, std::size_t, const auto&) {};

    template <typename OnScreen, typename OnWin>
    struct Observer : ScreenObserver {
        void shown(Slots slots, std::size_t step) {
            for (const std::uint8_t slot : slots) on_screen(spins[slot], step, screens[slot]);
        }

        void read(std::size_t slot, std::size_t step, const Reading& reading) {
            add(prizes[spins[slot]], reading.prize);
            if (reading.prize.wins()) on_win(spins[slot], step, reading);
        }

        const std::uint16_t* spins;  // By slot.
        const Screen* screens;
        Prize* prizes;
        const OnScreen& on_screen;
        const OnWin& on_win;
    };

    template <typename OnScreen, typename OnWin>
    void play_screens(const Batch& batch, std::size_t picked, PerSpin<Prize>& prizes,
                      const OnScreen& on_screen, const OnWin& on_win) {
        std::fill_n(prizes.begin(), batch.size, Prize{});
        for (std::size_t first = 0; first < picked; first += ScreenBatch::kSlots) {
            const std::size_t size = std::min(ScreenBatch::kSlots, picked - first);
            const std::uint16_t* const spins = &picks_[first];
            land(batch, spins, size);
            Observer<OnScreen, OnWin> observer{
                {}, spins, screens_.screens.data(), prizes.data(), on_screen, on_win};
            for (const std::uint8_t slot : screens_.play(size, observer)) {
                prizes[spins[slot]] = {kTooMuch, 0};
            }
        }
    }

    void land(const Batch& batch, const std::uint16_t* spins, std::size_t size);
    std::size_t pick_possible_winners(const Batch& batch);
    void add_line_wins(std::size_t block, std::size_t picked, PerSpin<Prize>& prizes);
    Prize read_packed(std::size_t code);

    const ColumnFilter& filter_;
    std::size_t reels_;
    std::size_t batch_size_;
    ScreenBatch screens_;
    std::array<const Window*, kMaxReels> landed_{};

    std::unique_ptr<WidePlayer> wide_;

    // Only for packed screens, whose lines are read without the reader.
    std::unique_ptr<LineRules> rules_;
    std::vector<Packing::Words> line_masks_;
    SparseTable line_credits_;  // By code, one more than the credits of a small win without awards.

    Sums sums_;
    PerSpin<LineBits> open_{};
    Picks picks_{};
};

}  // namespace pyprobe::slots
