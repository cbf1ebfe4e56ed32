#include "slots/cascade/lines/moves.hpp"

namespace pyprobe::slots::cascade {

namespace {

// Live lines are rising words. From the top, each has 4 bits for the row that it reads next, 28 for
// the state, 16 for the line and 16 for the number of lines.
std::uint8_t row_of(Word word) {
    return static_cast<std::uint8_t>(word >> 60);
}
Id state_of(Word word) {
    return static_cast<Id>(word << 4 >> 36);
}
std::size_t line_of(Word word) {
    return static_cast<std::uint16_t>(word >> 16);
}
Word number_of(Word word) {
    return static_cast<std::uint16_t>(word);
}

}  // namespace

Moves::Moves(const LineGame& game, Filters& filters, Removals& removals)
    : game_(game),
      filters_(filters),
      removals_(removals),
      automaton_(game, filters),
      layers_(game.layers.size()) {
    moves_.reserve(kFirstRoom);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        for (const auto& rows : game.tables.lines) {
            layers_[layer].rows.push_back(rows[game.layers[layer].reel]);
        }
        id_of(layer, {});
    }
    for (std::size_t line = 0; automaton_.start() != 0 && line < game.tables.lines.size(); ++line) {
        add_line(0, automaton_.start(), line, 1);
    }
    start_ = id_of(0, lines_);
}

Id Moves::id_of(std::size_t layer, Words lines) {
    Layer& own = layers_[layer];
    const Id live = own.live.intern(lines);
    if (live == own.asked.size()) own.asked.push_back({kNone, kNone});
    return live;
}

Id Moves::joined_anew(std::size_t layer, Id first, Id second) {
    const Words a = layers_[layer].live[first];
    const Words b = layers_[layer].live[second];
    lines_.resize(a.size() + b.size());
    auto out = lines_.begin();
    auto left = a.begin();
    auto right = b.begin();
    while (left != a.end() && right != b.end()) {
        const bool takes_left = *left >> 16 <= *right >> 16;
        const bool takes_right = *right >> 16 <= *left >> 16;
        *out++ = std::min(*left, *right) +
                 number_of(std::max(*left, *right)) * (takes_left & takes_right);
        left += takes_left;
        right += takes_right;
    }
    out = std::copy(right, b.end(), std::copy(left, a.end(), out));
    return id_of(layer, {lines_.begin(), out});
}

void Moves::ask(std::size_t layer, Id live) {
    Layer& own = layers_[layer];
    const Id first = next_id(own.asked_rows);
    for (Words rest = own.live[live]; !rest.empty();) {
        std::size_t size = 1;
        while (size < rest.size() && row_of(rest[size]) == row_of(rest[0])) ++size;
        const Id row = own.by_row.intern(rest.first(size));
        if (row == own.alone.size()) own.alone.push_back(asked_row(layer, rest.first(size)));
        own.asked_rows.push_back(own.alone[row]);
        rest = rest.subspan(size);
    }
    own.asked[live] = {first, next_id(own.asked_rows)};
}

// For lines that all pass through one row.
AskedRow Moves::asked_row(std::size_t layer, Words lines) {
    Id filter = 0;
    for (const Word word : lines) {
        automaton_.open(state_of(word));
        filter = filters_.joined(filter, automaton_[state_of(word)].filter);
    }
    const Id first = next_id(moves_);
    for (const Symbol symbol : filters_[filter].lowest) add_move(layer, lines, symbol);
    return {&filters_[filter], row_of(lines[0]), pays_from_[first] != pays_.size(), first};
}

void Moves::add_move(std::size_t layer, Words lines, Symbol symbol) {
    Move move;
    std::array<RowBits, kMaxReels> removed{};
    bool hits = false;
    lines_.clear();
    for (const Word word : lines) {
        const LineAutomaton::Edge& edge = automaton_[state_of(word)].edges[symbol];
        if (edge.next != 0) add_line(layer + 1, edge.next, line_of(word), number_of(word));
        for (const Id pay : edge.pays) {
            if (pay != 0) add_pay(move, pay, number_of(word));
        }
        hits |= edge.removed >= kWins;
        for_each_bit(edge.removed % kWins, [&](std::size_t at) {
            removed[at] |= static_cast<RowBits>(1U << layers_[at].rows[line_of(word)]);
        });
    }
    if (hits) move.earlier = removals_.id_of({kHit | kGoesOn, 0, 0});
    for (std::size_t at = 0; at < layer; ++at) {
        if ((move.earlier | removed[at]) == 0) continue;
        move.earlier = removals_.id_of({removed[at], 0, move.earlier});
    }
    move.rows = removed[layer];
    if (!lines_.empty()) move.next = id_of(layer + 1, lines_);
    moves_.push_back(move);
    pays_from_.push_back(next_id(pays_));
}

// The list is short, and its words mostly come in order.
void Moves::add_line(std::size_t layer, Id state, std::size_t line, Word lines) {
    const Word row = layers_[layer].rows[line];
    const Word key = row << 60 | paired(state, Id{automaton_[state].first_alike[line]} << 16);
    auto place = lines_.end();
    while (place != lines_.begin() && place[-1] >= key) --place;
    if (place != lines_.end() && *place >> 16 == key >> 16) {
        *place += lines;
    } else {
        lines_.insert(place, key | lines);
    }
}

void Moves::add_pay(Move& move, Id pay, Word lines) {
    const Prize prize = automaton_.pay(pay).prize;
    add(move.prize, {capped_product(prize.credits, lines), prize.awards * lines});
    if (pays_.size() == pays_from_.back() || pays_.back().pay != pay) pays_.push_back({pay, 0});
    pays_.back().lines += static_cast<Id>(lines);
}

Id Moves::scatter_move(Words counts) {
    Move move;
    std::uint16_t removed = 0;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        const Scatter& scatter = game_.tables.scatters[at];
        const auto size = static_cast<std::size_t>(counts[at]);
        if (counts[at] >= scatter.prizes.size() || !scatter.prizes[size].wins()) continue;
        add_pay(move, automaton_.pay_of({scatter.source, size, scatter.prizes[size]}), 1);
        if (size != 0) removed |= static_cast<std::uint16_t>(1U << at);
    }
    if (!move.prize.wins()) return 0;
    move.earlier = removals_.id_of({removed != 0 ? RowBits{kHit | kGoesOn} : kHit, 0, 0});
    for (std::size_t at = 0; at < layers_.size(); ++at) {
        move.earlier = removals_.id_of({0, removed, move.earlier});
    }
    moves_.push_back(move);
    pays_from_.push_back(next_id(pays_));
    return next_id(moves_) - 1;
}

std::size_t Moves::bytes() const {
    std::size_t sum =
        automaton_.bytes() + bytes_of(moves_) + bytes_of(pays_) + bytes_of(pays_from_);
    for (const Layer& layer : layers_) {
        sum += layer.live.bytes() + bytes_of(layer.asked) + bytes_of(layer.asked_rows) +
               layer.by_row.bytes() + bytes_of(layer.alone) + layer.joined.bytes();
    }
    return sum;
}

}  // namespace pyprobe::slots::cascade
