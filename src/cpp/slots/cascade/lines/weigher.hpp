// Weighs the spins that have ended, and adds them to the totals.
//
// Weight flows from the first layer to the last. A node takes in the weight of the earlier reels by
// what they have won, so that its branches are gone through once for each amount.
#pragma once

#include "slots/cascade/lines/diagram.hpp"
#include "slots/totals.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots::cascade {

// A node of the first layer, once a screen has been read.
struct Root {
    Id node;
    RowBits fate;  // Of kHit and kGoesOn.
    std::size_t step;
};

struct TooManyCredits : std::exception {};

template <std::size_t W, std::size_t N>
class Weigher {
  public:
    Weigher(const LineGame& game, Diagram<W>& diagram, Totals<N>& totals, Simd simd,
            std::size_t most_bytes, const Control& control)
        : game_(game),
          diagram_(diagram),
          totals_(totals),
          control_(control),
          simd_(simd),
          most_inflow_(most_bytes / sizeof(Inflow) / 4 / game.layers.size()),
          layers_(game.layers.size()) {}

    // Takes in the roots, after which the diagram's nodes must be forgotten.
    void weigh(std::span<const Root> roots) {
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            layers_[layer].weights.assign(diagram_.nodes(layer).size(), {});
        }
        for (const Root& root : roots) {
            if ((root.fate & kGoesOn) != 0) continue;
            flow_into(0, root.node, diagram_.sums().at_end(root.step), {}, Wide<N>(1));
        }
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) drain(layer);
        drain_ends();
        for (std::size_t layer = layers_.size(); layer-- > 0;) {
            with_vectors(simd_, [&](auto) { weigh_moves(layer); });
        }
        for (const Root& root : roots) {
            if ((root.fate & kHit) != 0) totals_.add_hit(root.step, layers_[0].weights[root.node]);
        }
    }

    // The totals are whole only after this.
    void close() {
        for (std::size_t step = 0; step < kListedSteps; ++step) {
            for (Id move = 0; move < by_move_[step].size(); ++move) {
                note(step, move, game_.multiplier(step), by_move_[step][move]);
            }
        }
    }

  private:
    // On so many screens the weight of each move is added up before its wins are counted.
    static constexpr std::size_t kListedSteps = std::max<std::size_t>(8 / N, 1);

    using Inflows = WordMap<3, Wide<N>>;  // By the node and the sums, the credits and the awards.

    struct Inflow {
        Id sums;
        Prize won;
        Wide<N> weight;
    };

    struct Layer {
        Inflows inflows;
        std::vector<Inflow> sorted;
        std::vector<Id> ends;  // By node, in that list.
        // By node, all that has flowed in and, after weigh_moves(), the weight of its own spins.
        std::vector<Wide<N>> weights;
    };

    static Wide<N> product(const Wide<N>& a, const Wide<N>& b) {
        Wide<N> sum;
        for (std::size_t word = N; word-- > 0;) {
            std::shift_right(sum.words.begin(), sum.words.end(), 1);
            sum.words[0] = 0;
            sum.add_product(a, b.words[word]);
        }
        return sum;
    }

    bool is_last(std::size_t layer) const { return layer + 1 == layers_.size(); }

    Wide<N> weight_of(std::size_t layer, const Branch<W>& branch) const {
        const Word own = branch.columns.weight(game_.layers[layer].blocks[branch.block]);
        return is_last(layer) ? Wide<N>(own) : layers_[layer + 1].weights[branch.rest] * own;
    }

    void flow_into(std::size_t layer, Id node, Id sums, Prize won, const Wide<N>& weight) {
        Inflows& inflows = layers_[layer].inflows;
        inflows[{paired(node, sums), won.credits, won.awards}] += weight;
        if (inflows.size() > most_inflow_) drain(layer);
    }

    // Lets a layer's inflows through its nodes.
    PYPROBE_OUT_OF_LINE void drain(std::size_t layer) {
        Layer& own = layers_[layer];
        own.ends.assign(own.weights.size(), 0);
        for (const auto& entry : own.inflows.entries()) ++own.ends[entry.key[0] >> 32];
        Id place = 0;
        for (Id& end : own.ends) place += std::exchange(end, place);
        own.sorted.resize(place);
        for (const auto& [key, weight, next] : own.inflows.entries()) {
            own.sorted[own.ends[key[0] >> 32]++] = {
                static_cast<Id>(key[0]), {key[1], key[2]}, weight};
        }
        own.inflows.clear();
        with_vectors(simd_, [&](auto) {
            for (Id node = 0, first = 0; node < own.ends.size(); first = own.ends[node++]) {
                if (own.ends[node] == first) continue;
                flow_through(layer, node, {&own.sorted[first], own.ends[node] - first});
            }
        });
    }

    void flow_through(std::size_t layer, Id node, std::span<const Inflow> inflows) {
        Id any_sums = 0;
        for (const Inflow& inflow : inflows) {
            layers_[layer].weights[node] += inflow.weight;
            any_sums |= inflow.sums;
        }
        const Shapes<W>& shapes = diagram_.shapes(layer);
        const Range branches = diagram_.nodes(layer)[node].branches;
        for (Id at = branches.first; at < branches.end; ++at) {
            control_.check();
            const Branch<W>& branch = diagram_.branches(layer)[at];
            const Block& block = game_.layers[layer].blocks[branch.block];
            const auto pass = [&](const Inflow& inflow, Id sums, Word weight) {
                Prize won = inflow.won;
                add(won, branch.won);
                if (is_last(layer)) return end(sums, won, inflow.weight * weight);
                flow_into(layer + 1, branch.rest, sums, won, inflow.weight * weight);
            };
            const Word whole = branch.columns.weight(block);
            for (const Inflow& inflow : inflows) {
                if (inflow.sums == 0) pass(inflow, 0, whole);
            }
            if (any_sums == 0) continue;
            const std::size_t most =
                is_last(layer) ? 0 : diagram_.nodes(layer + 1)[branch.rest].most;
            for (const auto& kind : shapes.end_kinds(branch.shape)) {
                const ColumnBits<W> columns = branch.columns & kind.columns;
                if (!columns) continue;
                const Word weight = columns.weight(block);
                const Id part = game_.tables.by_screen ? screens_of(layer, at, columns) : kind.part;
                for (const Inflow& inflow : inflows) {
                    if (inflow.sums == 0) continue;
                    pass(inflow, diagram_.sums().added(inflow.sums, part, most), weight);
                }
            }
        }
    }

    // What some columns of a branch add to the record of each screen.
    PYPROBE_OUT_OF_LINE Id screens_of(std::size_t layer, Id at, const ColumnBits<W>& columns) {
        const auto branches = diagram_.branches(layer);
        const Shapes<W>& shapes = diagram_.shapes(layer);
        const std::size_t reel = game_.layers[layer].reel;
        Sums& sums = diagram_.sums();
        sums.begin(words_, reel, shapes.shown(branches[at].shape, columns),
                   !game_.tables.scatters_each);
        line_of_descent_.clear();
        for (; branches[at].parent != kNone; at = branches[at].parent) {
            line_of_descent_.push_back(at);
        }
        for (std::size_t step = line_of_descent_.size(); step-- > 0;) {
            const Branch<W>& before = branches[at];
            at = line_of_descent_[step];
            const Prize won = branches[at].won;
            sums.put_screen(words_, reel, shapes.shown(before.shape, columns),
                            {won.credits - before.won.credits, won.awards - before.won.awards});
        }
        return sums.id_of(words_);
    }

    void end(Id sums, Prize won, const Wide<N>& weight) {
        if (is_fault(won)) throw TooManyCredits();
        if ((sums | won.awards) == 0) {
            totals_.at(won) += weight;
            return;
        }
        ends_[{sums, won.credits, won.awards}] += weight;
        if (ends_.size() > most_inflow_) drain_ends();
    }

    PYPROBE_OUT_OF_LINE void drain_ends() {
        const Sums& sums = diagram_.sums();
        for (const auto& [key, weight, next] : ends_.entries()) {
            const auto id = static_cast<Id>(key[0]);
            const Id wins = diagram_.scatter_move(id);
            const Prize late = diagram_.moves()[wins].prize;
            Prize won{key[1], key[2]};
            add(won, late);
            if (is_fault(won)) throw TooManyCredits();
            if (wins != 0) totals_.add_hit(sums.step(id), weight);
            note(sums.step(id), wins, 1, weight);
            if (needs_records(game_.tables)) {
                sums.write_record(id, won, late, words_);
                totals_.of_record(words_) += weight;
            } else {
                totals_.at(won) += weight;
            }
        }
        ends_.clear();
    }

    // The moves that made a branch were those of the spins that ended in it, or in a branch that
    // came from it. The later layers must have been weighed.
    void weigh_moves(std::size_t layer) {
        control_.check();
        const auto nodes = diagram_.nodes(layer);
        const auto branches = diagram_.branches(layer);
        const Shapes<W>& shapes = diagram_.shapes(layer);
        descended_.assign(branches.size(), {});
        for (std::size_t node = nodes.size(); node-- > 0;) {
            const std::size_t step = nodes[node].step;
            AskedRows rows = diagram_.moves().asked(layer, nodes[node].live);
            if (std::ranges::none_of(rows, &AskedRow::pays)) rows = {};
            if (step < kListedSteps) by_move_[step].resize(diagram_.moves().size());
            const Wide<N> inflow = layers_[layer].weights[node];
            Wide<N> sum;
            for (Id at = nodes[node].branches.first; at < nodes[node].branches.end; ++at) {
                const Branch<W>& branch = branches[at];
                const Wide<N> own = weight_of(layer, branch);
                sum += own;
                if (branch.parent == kNone) continue;
                Wide<N> weight = product(inflow, own);
                weight += descended_[at];
                descended_[branch.parent] += weight;
                if (is_last(layer) && branch.rest != 0) add_move(step, branch.rest, weight);
                if (rows.empty()) continue;
                const std::size_t column = branch.columns.first();
                const Id shape = branches[branch.parent].shape;
                for (const AskedRow& row : rows) {
                    add_move(step, row.moves + shapes.letter(shape, column, row), weight);
                }
            }
            layers_[layer].weights[node] = sum;
        }
    }

    void add_move(std::size_t step, Id move, const Wide<N>& weight) {
        if (step >= kListedSteps) return note(step, move, game_.multiplier(step), weight);
        by_move_[step][move] += weight;
    }

    PYPROBE_OUT_OF_LINE void note(std::size_t step, Id move, Word multiplier,
                                  const Wide<N>& weight) {
        if (weight.is_zero()) return;
        diagram_.moves().for_each_pay(move, [&](const Pay& pay, Word lines) {
            const Word credits = pay.prize.credits * multiplier * lines;
            totals_.add_win(step, pay.source, credits, weight);
            totals_.add_to_row(pay.source, pay.size, lines, credits, weight);
        });
    }

    const LineGame& game_;
    Diagram<W>& diagram_;
    Totals<N>& totals_;
    const Control& control_;
    Simd simd_;
    std::size_t most_inflow_;
    std::vector<Layer> layers_;
    Inflows ends_;  // Past the last layer, where they have no node.
    std::vector<Wide<N>> descended_;
    std::array<std::vector<Wide<N>>, kListedSteps> by_move_;
    std::vector<Id> line_of_descent_;
    std::vector<Word> words_;
};

}  // namespace pyprobe::slots::cascade
