// Which cells of a reel can still matter, given the reels read so far.
//
// A *probe* is a win that may yet happen: a target's run from one reel, or a pattern. Probes are
// bits, and share them past 64. That can only keep more cells apart than need be; what a screen
// pays is the Reader's word alone.
#pragma once

#include <array>
#include <vector>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots::cascade {

using Probes = Word;
using ProbesByRow = std::array<Probes, kMaxRows>;

// The probes that are still alive, each on some of the lines. A ways game has one line, which
// takes every row.
struct Alive {
    Probes probes = 0;
    std::vector<Word> lines;  // For each block of 64 lines, a word for each probe.
};

class ProbeLayer {
  public:
    // What each row is asked for.
    ProbesByRow asked(const Alive& alive) const;

    // The symbol if it fits one of the probes, or else 0.
    Symbol seen(Symbol symbol, Probes probes) const {
        return (reads_[symbol] & probes) != 0 ? symbol : Symbol{0};
    }

    // Takes the probes across a window. Returns whether one of them may have won on it.
    bool cross(const Alive& alive, const Window& window, Alive& next) const;

    std::size_t reel = 0;
    std::size_t rows = 0;

  private:
    friend class ProbePlan;

    std::vector<std::array<Word, kMaxRows>> lines_;  // By block and row, those that pass there.
    std::array<Probes, kMaxSymbols> reads_{};        // The probes that a symbol fits.
    std::array<Probes, kMaxSymbols> keeps_{};        // Those that go on to a later reel.
    std::array<Probes, kMaxSymbols> ripens_{};       // Those for which it is the last cell needed.
};

class ProbePlan {
  public:
    explicit ProbePlan(const SpinTables& tables);

    std::vector<ProbeLayer> layers;
    Alive at_first;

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
