// Plays each of a bundle's spins to its end, through the reader.
#pragma once

#include "slots/cascade/ways/ledger.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::cascade {

// A member of each reel's set.
using Picks = std::array<std::size_t, kMaxReels>;

// A spin past kMaxCredits or kMaxScreens.
struct Fault : std::exception {
    Fault(const ColumnSets& sets, const Bundle& bundle, std::size_t reels, Picks picks = {}) {
        for (std::size_t reel = 0; reel < reels; ++reel) {
            columns[reel] = sets.member(bundle.sets[reel], picks[reel]).column;
        }
    }

    std::array<std::size_t, kMaxReels> columns{};
};

template <std::size_t N>
void play_spin_by_spin(const ColumnSets& sets, const Bundle& bundle, std::size_t reels,
                       Reader& reader, Ledger<N>& ledger, const Control& control) {
    Screen screen;
    Reading reading;
    reading.lists_wins = true;
    Picks picks{};
    for (std::size_t turned = 0; turned < reels;) {
        control.check();
        Wide<N> weight(1);
        for (std::size_t reel = 0; reel < reels; ++reel) {
            const Member& member = sets.member(bundle.sets[reel], picks[reel]);
            screen[reel] = member.window;
            weight = weight * member.weight;
        }
        for (Progress progress = bundle.progress;; reader.drop(screen, reading.removed)) {
            if (progress.step == kMaxScreens) throw Fault(sets, bundle, reels, picks);
            reader.read(screen, progress.step, reading);
            for (const Win& win : reading.wins) ledger.note(progress.step, win, 1, weight);
            if (!ledger.pay(progress, reading.prize, !reading.removed, weight,
                            [&]() -> const Screen& { return screen; })) {
                throw Fault(sets, bundle, reels, picks);
            }
            if (!reading.removed) break;
        }
        for (turned = 0; turned < reels && ++picks[turned] == sets[bundle.sets[turned]].size;) {
            picks[turned++] = 0;
        }
    }
}

}  // namespace pyprobe::slots::cascade
