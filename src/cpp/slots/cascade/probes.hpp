// Which cells of a reel can still matter, given the reels read so far.
//
// A *probe* is a win that may yet happen: a target's run from one reel, or a pattern. Probes are
// bits, and share them past 64. That can only keep more cells apart than need be; what a screen
// pays is for the screen's readers to say.
#pragma once

#include <array>
#include <vector>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots::cascade {

using Probes = Word;

// A *layer* is a reel, by its place in the reading order. Its tables are by symbol.
struct ProbeLayer {
    // The symbol if it fits one of the probes, or else 0.
    Symbol seen(Symbol symbol, Probes probes) const {
        return (reads[symbol] & probes) != 0 ? symbol : Symbol{0};
    }

    std::size_t reel = 0;
    std::array<Probes, kMaxSymbols> reads{};   // The probes that a symbol fits.
    std::array<Probes, kMaxSymbols> keeps{};   // Those that go on to a later reel.
    std::array<Probes, kMaxSymbols> ripens{};  // Those for which it is the last cell needed.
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

    const SpinTables& tables_;
    std::size_t probes_ = 0;
};

}  // namespace pyprobe::slots::cascade
