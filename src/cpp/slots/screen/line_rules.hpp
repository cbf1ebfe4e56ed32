// What the symbols along one line win.
#pragma once

#include <map>

#include "slots/screen/sparse_table.hpp"
#include "slots/screen/wilds.hpp"

namespace pyprobe::slots {

struct LineWins {
    Prize prize;
    CellSet cells;            // Here and in the wins these are whole reels, for the line to cut.
    std::array<Win, 2> wins;  // Only "both" fills the second.
};

// Remembers each answer where the table for that is small, so it serves one thread.
class LineRules {
  public:
    explicit LineRules(const SpinTables& tables);

    // symbol_on(reel) gives the line's symbols. The answer holds until the next call.
    template <typename Reels, typename SymbolOn>
    const LineWins& read(Reels reels, const SymbolOn& symbol_on) {
        std::size_t code = 0;
        if (known_) {
            for (std::size_t reel = 0; reel < reels; ++reel) {
                code += symbol_on(reel) * places_[reel];
            }
            if (const std::size_t answer = known_.data()[code]) return answers_[answer];
        }
        Symbols symbols{};
        for (std::size_t reel = 0; reel < reels; ++reel) symbols[reel] = symbol_on(reel);
        return learn(symbols, code);
    }

  private:
    using Symbols = std::array<Symbol, kMaxReels>;

    struct Candidate {
        Prize prize;
        std::size_t source = 0;
        Word reels = 0;  // A bit each.
    };

    const LineWins& learn(const Symbols& symbols, std::size_t code);
    std::array<Candidate, 2> best_of(const Symbols& symbols) const;
    Candidate best_run(const Symbols& symbols, std::size_t start, bool leftwards) const;
    Candidate matched(const Pattern& pattern, const Symbols& symbols) const;

    const SpinTables& tables_;
    Wilds wilds_;
    std::array<std::size_t, kMaxReels> places_{};
    SparseTable known_;              // For each code its answer, or 0.
    std::vector<LineWins> answers_;  // The first is for one that is not kept.
    std::map<std::array<Word, 8>, std::uint16_t> numbers_;
};

}  // namespace pyprobe::slots
