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

// The lines that have taken the same rows so far, and their live probes.
struct Path {
    std::uint32_t node;
    Probes live;
};

class ProbeLayer {
  public:
    // What each row is asked for.
    ProbesByRow asked(const std::vector<Path>& paths) const;

    // The symbol if it fits one of the probes, or else 0.
    Symbol seen(Symbol symbol, Probes probes) const {
        return (reads_[symbol] & probes) != 0 ? symbol : Symbol{0};
    }

    // Takes the paths across a window. Returns whether some probe may have won on it.
    bool cross(const std::vector<Path>& paths, const Window& window, std::vector<Path>& next) const;

    std::size_t reel = 0;
    std::size_t rows = 0;

  private:
    friend class ProbePlan;

    struct Branch {
        std::uint32_t row;
        std::uint32_t node;
    };

    bool ways_ = false;
    std::vector<std::vector<Branch>> branches_;  // By node.
    std::array<Probes, kMaxSymbols> reads_{};    // The probes that a symbol fits.
    std::array<Probes, kMaxSymbols> keeps_{};    // Those that go on to a later reel.
    std::array<Probes, kMaxSymbols> ripens_{};   // Those for which it is the last cell needed.
};

class ProbePlan {
  public:
    explicit ProbePlan(const SpinTables& tables);

    std::vector<ProbeLayer> layers;
    Probes all = 0;

  private:
    // `symbols` is null where the win has no cell; `needed` cells must fit for any pay.
    struct Cell {
        const SymbolSet* symbols = nullptr;
        bool needed = false;
        std::size_t distance = 0;  // From the start of the run.
    };

    void add_runs(const SymbolSet& symbols, const std::vector<Prize>& prizes);
    void add(const std::vector<Cell>& by_reel);
    void add_lines();

    const SpinTables& tables_;
    std::size_t probes_ = 0;
};

}  // namespace pyprobe::slots::cascade
