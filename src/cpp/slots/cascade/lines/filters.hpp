// A *filter* sorts the symbols into those that are alike to some purpose, and gives each such class
// a *letter*. Symbol 0 has letter 0, and filter 0 has no other.
#pragma once

#include <bit>
#include <deque>

#include "slots/cascade/lines/word_map.hpp"
#include "slots/tables.hpp"

namespace pyprobe::slots::cascade {

using Letter = std::uint8_t;

struct Filter {
    std::array<Letter, kMaxSymbols> letters{};  // By symbol, numbered as they first come.
    std::vector<Symbol> lowest;                 // By letter.
    std::vector<Symbol> symbols;                // Those whose letter is not 0, rising.
};

class Filters {
  public:
    explicit Filters(std::size_t symbols) : symbols_(symbols) {
        where([](Symbol, Symbol) { return true; });
    }

    const Filter& operator[](Id filter) const { return filters_[filter]; }

    template <typename Alike>
    Id where(const Alike& alike) {
        std::array<Letter, kMaxSymbols> letters{};
        lowest_.assign(1, 0);
        for (std::size_t number = 1; number < symbols_; ++number) {
            const auto symbol = static_cast<Symbol>(number);
            std::size_t letter = 0;
            while (letter < lowest_.size() && !alike(lowest_[letter], symbol)) ++letter;
            if (letter == lowest_.size()) lowest_.push_back(symbol);
            letters[symbol] = static_cast<Letter>(letter);
        }
        const auto words = std::bit_cast<std::array<Word, kMaxSymbols / 8>>(letters);
        const Id id = ids_.intern(Words(words).first((symbols_ + 7) / 8));
        if (id < filters_.size()) return id;
        Filter& filter = filters_.emplace_back(Filter{letters, lowest_, {}});
        for (std::size_t symbol = 1; symbol < symbols_; ++symbol) {
            if (letters[symbol] != 0) filter.symbols.push_back(static_cast<Symbol>(symbol));
        }
        return id;
    }

    // The filter that sees each difference that either does.
    Id joined(Id first, Id second) {
        if (first == 0 || second == 0 || first == second) return first | second;
        return joined_.remembered({paired(first, second)}, [&] {
            return where([&](Symbol a, Symbol b) {
                return filters_[first].letters[a] == filters_[first].letters[b] &&
                       filters_[second].letters[a] == filters_[second].letters[b];
            });
        });
    }

    std::size_t bytes() const { return bytes_of(filters_) + ids_.bytes() + joined_.bytes(); }

  private:
    std::size_t symbols_;
    std::deque<Filter> filters_;
    Interner ids_;
    WordMap<1, Id> joined_;
    std::vector<Symbol> lowest_;
};

// A row that is read through a filter.
struct AskedRow {
    const Filter* filter;
    std::uint8_t row;
    // These two are for lines: whether a letter settles a win, and the move of letter 0. The other
    // letters' follow it.
    bool pays = false;
    Id moves = 0;
};

using AskedRows = std::span<const AskedRow>;

// What a column shows in each of them.
using Letters = std::array<Letter, kMaxRows>;

}  // namespace pyprobe::slots::cascade
