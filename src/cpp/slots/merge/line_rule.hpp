// The pay of one line, read in any order of reels.
//
// Each way in which the line could pay is a *candidate*: some reels must fit, and for a run the
// reel after them must not. A state is the best win so far and the candidates still open.
#pragma once

#include "slots/merge/cells.hpp"
#include "slots/merge/explore.hpp"

namespace pyprobe::slots::merge {

class LineRule {
  public:
    // `order` has the reel of each layer, and `symbols` the symbol of each sign in each layer.
    LineRule(const SpinTables& tables, const std::vector<std::size_t>& order,
             std::vector<std::vector<Symbol>> symbols);

    std::size_t signs(std::size_t layer) const { return symbols_[layer].size(); }
    void step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome);

  private:
    struct Test {
        const SymbolSet* symbols = nullptr;  // None: any symbol will do.
        bool inside = false;
    };

    struct Candidate {
        std::array<Test, kMaxReels> tests;  // By layer.
        Prize prize;
        const Wild* own_row = nullptr;
        std::size_t side = 0;  // 1 for the run from the right when both ways pay.
        Word tie = 0;          // The lower wins a tie. Odd if it covers the whole line.
        std::size_t last_layer = 0;
    };

    struct Best {
        Prize prize;
        Word tie = 0;
    };

    void add_runs(std::size_t start, bool backwards, std::size_t side);
    void add(Candidate candidate);
    void advance(std::size_t number, Cells cells, std::size_t layer, Symbol symbol);
    Prize total() const;

    const SpinTables& tables_;
    std::vector<std::vector<Symbol>> symbols_;
    std::vector<std::size_t> layer_of_;
    CellsBySymbol cells_;
    SymbolSet wilds_;
    bool has_awards_ = false;
    std::vector<Candidate> candidates_;
    std::vector<std::vector<std::size_t>> opening_;  // The candidates that each layer opens.
    std::size_t last_opening_ = 0;

    std::array<Best, 2> best_;
    std::vector<Word> next_;
};

}  // namespace pyprobe::slots::merge
