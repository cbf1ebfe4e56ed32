// All the lines at once. The *live lines* before a layer are the automaton's states, each with a
// line and the number of lines that it stands for. Id 0 has none.
#pragma once

#include "slots/cascade/lines/line_automaton.hpp"
#include "slots/cascade/lines/removals.hpp"

namespace pyprobe::slots::cascade {

// What a cell, or a whole column, does to some live lines.
struct Move {
    Prize prize;     // Of the wins that it settles, with no cascade multiplier.
    Id next = 0;     // The live lines after it.
    Id earlier = 0;  // The removal from the layer before.
    RowBits rows = 0;
};

class Moves {
  public:
    Moves(const LineGame& game, Filters& filters, Removals& removals);

    // The live lines before the first layer.
    Id start() const { return start_; }

    // What the lines ask of a column. It lasts until the next call for the layer.
    AskedRows asked(std::size_t layer, Id live) {
        Layer& own = layers_[layer];
        if (own.asked[live].first == kNone) ask(layer, live);
        return {own.asked_rows.data() + own.asked[live].first, own.asked[live].size()};
    }

    // Adds the moves of a column's cells.
    void add_up(Move& sum, std::size_t layer, AskedRows rows, const Letters& letters) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const Move& cell = moves_[rows[at].moves + letters[at]];
            add(sum.prize, cell.prize);
            sum.rows |= cell.rows;
            sum.earlier = removals_.joined(sum.earlier, cell.earlier);
            const bool is_one = (sum.next == 0) | (cell.next == 0);
            sum.next = is_one ? sum.next | cell.next : joined(layer + 1, sum.next, cell.next);
        }
    }

    // The move of a reel past the last, on a screen that has these counts of scatters. Move 0 does
    // nothing.
    Id scatter_move(Words counts);

    std::size_t size() const { return moves_.size(); }
    const Move& operator[](Id move) const { return moves_[move]; }

    // Calls visit(pay, lines) for each win that the move settles.
    template <typename Visit>
    void for_each_pay(Id move, const Visit& visit) const {
        for (Id at = pays_from_[move]; at < pays_from_[move + 1]; ++at) {
            visit(automaton_.pay(pays_[at].pay), Word{pays_[at].lines});
        }
    }

    std::size_t bytes() const;

  private:
    struct Paid {
        Id pay;
        Id lines;
    };

    struct Layer {
        std::vector<std::uint8_t> rows;  // By line.
        Interner live;
        std::vector<Range> asked;  // By live lines.
        std::vector<AskedRow> asked_rows;
        // Live lines that all pass through one row, and what each such list asks.
        Interner by_row;
        std::vector<AskedRow> alone;
        WordMap<1, Id> joined;
    };

    Id joined(std::size_t layer, Id first, Id second) {
        return layers_[layer].joined.remembered({paired(first, second)},
                                                [&] { return joined_anew(layer, first, second); });
    }

    PYPROBE_OUT_OF_LINE Id joined_anew(std::size_t layer, Id first, Id second);
    PYPROBE_OUT_OF_LINE void ask(std::size_t layer, Id live);
    AskedRow asked_row(std::size_t layer, Words lines);
    void add_move(std::size_t layer, Words lines, Symbol symbol);
    void add_line(std::size_t layer, Id state, std::size_t line, Word lines);
    void add_pay(Move& move, Id pay, Word lines);
    Id id_of(std::size_t layer, Words lines);

    const LineGame& game_;
    Filters& filters_;
    Removals& removals_;
    LineAutomaton automaton_;
    std::vector<Layer> layers_;
    std::vector<Move> moves_{1};
    std::vector<Paid> pays_;
    std::vector<Id> pays_from_{0, 0};  // By move.
    std::vector<Word> lines_;
    Id start_;
};

}  // namespace pyprobe::slots::cascade
