#include "slots/screen/reader.hpp"

#include "slots/screen/avx2.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots {

Reader::Reader(const SpinTables& tables, bool avx2)
    : tables_(tables),
      avx2_(avx2),
      symbol_wins_(tables.wins == Wins::kLines ? line_wins(tables, avx2) : area_wins(tables, avx2)),
      strips_(tables.reels.begin(), tables.reels.end()),
      scatter_finder_(tables) {
    for (const Wild& wild : tables.wilds) expands_ |= wild.expands;
    for (const Scatter& scatter : tables.scatters) scatter_finder_.add(scatter.symbols);
    if (fits_a_word(tables)) {
        place_scatters(small_scatters_);
    } else {
        place_scatters(large_scatters_);
    }
}

template <typename Cells>
void Reader::place_scatters(ScatterCells<Cells>& cells) const {
    cells.found.resize(8 * scatter_finder_.planes.size());
    for (const Scatter& scatter : tables_.scatters) {
        Cells& counted = cells.counted.emplace_back();
        for (std::size_t reel = 0; reel < tables_.reels.size(); ++reel) {
            if (scatter.on_reels[reel]) add_rows(counted, reel, rows_on(~Cells{}, 0));
        }
    }
}

const Screen& Reader::covered(const Screen& screen) {
    for (std::size_t reel = 0; reel < strips_.size(); ++reel) {
        covered_[reel] = expanded(tables_, screen[reel]);
    }
    return covered_;
}

void Reader::add_scatter_wins(const Screen& screen, Reading& reading) {
    if (tables_.scatters.empty()) return;
    with_vectors(avx2_, [&](auto vectors) {
        const auto read_with = [&](auto& cells) {
            find_sets(vectors, scatter_finder_, screen, cells.found.data());
            for (std::size_t index = 0; index < cells.counted.size(); ++index) {
                const Scatter& scatter = tables_.scatters[index];
                const auto shown = cells.found[index] & cells.counted[index];
                reading.note(scatter.source, scatter.prizes[count(shown)], widened(shown));
            }
        };
        if (large_scatters_.counted.empty()) return read_with(small_scatters_);
        read_with(large_scatters_);
    });
}

void Reader::drop(std::size_t reel, Window& window, RowBits removed) const {
    with_vectors(avx2_,
                 [&](auto vectors) { slots::drop(vectors, strips_[reel], window, removed); });
}

void Reader::drop(Screen* screens, Slots slots, const CellSet* removed) const {
    with_vectors(avx2_, [&](auto vectors) {
        with_reel_count(strips_.size(), [&, screens, removed](auto reels) {
            const Strip* const strips = strips_.data();
            for (const std::uint8_t slot : slots) {
                const CellSet gone = removed[slot];
                for (std::size_t reel = 0; reel < reels; ++reel) {
                    slots::drop(vectors, strips[reel], screens[slot][reel], rows_on(gone, reel));
                }
            }
        });
    });
}

}  // namespace pyprobe::slots
