// Which cells of a reel can still matter, given the reels read so far.
//
// A *probe* is a win that may yet happen: a target's run from one reel, or a pattern. Probes are
// bits, and share them past 64. That can only keep more cells apart than need be; what a screen
// pays is for the screen's readers to say.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots::cascade {

using Probes = Word;
using ProbesByRow = std::array<Probes, kMaxRows>;

// Lines that have shown the same symbols so far. A ways game has one, which takes every row.
struct LineGroup {
    Probes live;
    Word lines;  // Of one block of 64.
    // A byte a reel, 0 for a symbol that fits no live probe. Words, since a byte written to an
    // array would stall the next copy of the group.
    Word low_symbols;
    std::uint32_t high_symbols;
    std::uint16_t block;
    bool ripe;  // Whether some probe may have won.

    Symbol symbol_on(std::size_t reel) const {
        return static_cast<Symbol>(reel < 8 ? low_symbols >> (8 * reel)
                                            : high_symbols >> (8 * (reel - 8)));
    }
};

using Groups = std::span<const LineGroup>;

// A window as its distinct symbols, each with its rows.
struct Stacks {
    explicit Stacks(const Window& window = {});

    std::array<Symbol, kMaxRows> symbols{};
    std::array<RowBits, kMaxRows> rows{};
    std::uint8_t size = 0;
};

class ProbeLayer {
  public:
    // What each row is asked for.
    ProbesByRow asked(Groups groups) const;

    // The symbol if it fits one of the probes, or else 0.
    Symbol seen(Symbol symbol, Probes probes) const {
        return (reads_[symbol] & probes) != 0 ? symbol : Symbol{0};
    }

    // Takes the groups across a window, into `room`. Those that end here and may have won go to
    // end(group).
    template <typename End>
    Groups cross(Groups groups, const Stacks& window, LineGroup* room, const End& end) const {
        LineGroup* out = room;
        const auto go_on = [&](const LineGroup& from, Word lines, Symbol symbol, Probes keeps,
                               Probes ripens) {
            const bool ripe = from.ripe || (from.live & ripens) != 0;
            if ((from.live & keeps) == 0 && !ripe) return;
            const LineGroup group{from.live & keeps,
                                  lines,
                                  from.low_symbols | symbol * low_place_,
                                  from.high_symbols | symbol * high_place_,
                                  from.block,
                                  ripe};
            if (group.live == 0) return end(group);
            *out++ = group;
        };
        if (lines_.empty()) {
            Probes keeps = 0;
            Probes ripens = 0;
            for (std::size_t i = 0; i < window.size; ++i) {
                keeps |= keeps_[window.symbols[i]];
                ripens |= ripens_[window.symbols[i]];
            }
            go_on(groups[0], 1, 0, keeps, ripens);
            return {room, out};
        }
        for (const LineGroup& group : groups) {
            Word rest = group.lines;
            for (std::size_t i = 0; i < window.size; ++i) {
                const Symbol symbol = window.symbols[i];
                const Word lines = group.lines & lines_[group.block].through(window.rows[i]);
                if (((reads_[symbol] & group.live) == 0) | (lines == 0)) continue;
                rest &= ~lines;
                go_on(group, lines, symbol, keeps_[symbol], ripens_[symbol]);
            }
            if (rest != 0) go_on(group, rest, 0, keeps_[0], 0);
        }
        return {room, out};
    }

    std::size_t reel = 0;
    std::size_t rows = 0;

  private:
    friend class ProbePlan;

    // For each set of the upper six rows, and of the lower six, the lines that pass there.
    struct Block {
        std::array<Word, 64> upper{};
        std::array<Word, 64> lower{};

        Word through(std::size_t bits) const { return upper[bits % 64] | lower[bits / 64]; }
    };

    Word low_place_ = 0;
    std::uint32_t high_place_ = 0;
    std::vector<Block> lines_;                  // None in a ways game.
    std::array<Probes, kMaxSymbols> reads_{};   // The probes that a symbol fits.
    std::array<Probes, kMaxSymbols> keeps_{};   // Those that go on to a later reel.
    std::array<Probes, kMaxSymbols> ripens_{};  // Those for which it is the last cell needed.
};

class ProbePlan {
  public:
    explicit ProbePlan(const SpinTables& tables);

    std::vector<ProbeLayer> layers;
    std::vector<LineGroup> at_first;

  private:
    // `symbols` is null where the win has no cell; `needed` cells must fit for any pay.
    struct Cell {
        const SymbolSet* symbols = nullptr;
        bool needed = false;
        std::size_t distance = 0;  // From the start of the run.
    };

    void add_runs(const SymbolSet& symbols, const std::vector<Prize>& prizes);
    void add(const std::vector<Cell>& by_reel);
    void add_lines(ProbeLayer& layer) const;

    const SpinTables& tables_;
    std::size_t probes_ = 0;
};

}  // namespace pyprobe::slots::cascade
