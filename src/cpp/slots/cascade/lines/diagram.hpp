// Sets of spins as a decision diagram, with a layer for each reel.
//
// A *node* is some spins of the reels from its layer on. Each of its *branches* has a set of that
// reel's columns, what they have won, and a node of the next layer. To read a screen, a node is
// *crossed* with the lines that are live before it. That gives a new node for each removal that it
// hands back to the earlier reels. A crossing is worked out once, for all the spins that ask it.
#pragma once

#include <exception>
#include <utility>

#include "slots/cascade/lines/moves.hpp"
#include "slots/cascade/lines/shapes.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::cascade {

struct Node {
    Range branches;
    Id live;             // The lines whose crossing made it.
    std::uint16_t step;  // The screen on which they did.
    std::uint16_t most;  // The most that its spins add to any scatter's count.
};

template <std::size_t W>
struct Branch {
    ColumnBits<W> columns;
    Prize won;  // On this layer, over all screens.
    Id block;
    Id shape;
    Id rest;    // On the last layer, the move of the scatters on the node's screen.
    Id parent;  // The branch that it came from, or kNone.
};

struct Outcome {
    Id removal;  // From the layer before the node's.
    Id node;
};

// Thrown when the diagram outgrows its memory. Its nodes are still good.
struct Overgrown : std::exception {};

template <std::size_t W>
class Diagram {
  public:
    using Bits = ColumnBits<W>;

    Diagram(const LineGame& game, const Control& control)
        : game_(game),
          control_(control),
          last_(game.layers.size() - 1),
          by_screen_(game.tables.by_screen),
          filters_(game.tables.symbols),
          moves_(game, filters_, removals_),
          sums_(game.tables) {
        layers_.reserve(last_ + 1);
        for (std::size_t layer = 0; layer <= last_; ++layer) {
            layers_.emplace_back(Shapes<W>(game, layer, filters_, sums_));
        }
    }

    // The node of the box's spins as they land.
    Id landed(const Box& box) {
        Id rest = 0;
        for (std::size_t layer = last_ + 1; layer-- > 0;) {
            const Range columns = box[layer];
            rest = layers_[layer].landed.remembered({paired(columns.first, columns.end), rest},
                                                    [&] { return land(layer, columns, rest); });
        }
        return rest;
    }

    // Reads a screen of the spins of a first layer's node. Calls visit(what becomes of them, node)
    // for each part. Throws Overgrown soon after it takes more than `most_bytes`.
    template <typename Visit>
    void read(Id node, std::size_t step, std::size_t most_bytes, const Visit& visit) {
        step_ = static_cast<std::uint16_t>(step);
        multiplier_ = game_.multiplier(step);
        most_bytes_ = most_bytes;
        const Range outcomes = cross_anew(0, node, moves_.start(), sums_.at_screen());
        for (Id at = outcomes.first; at < outcomes.end; ++at) {
            const Outcome outcome = layers_[0].outcomes[at];
            visit(removals_[outcome.removal].rows, outcome.node);
        }
    }

    std::span<const Node> nodes(std::size_t layer) const { return layers_[layer].nodes; }
    std::span<const Branch<W>> branches(std::size_t layer) const { return layers_[layer].branches; }
    const Shapes<W>& shapes(std::size_t layer) const { return layers_[layer].shapes; }
    Moves& moves() { return moves_; }
    Sums& sums() { return sums_; }

    // The move of the scatters, with sums that have been through every layer.
    Id scatter_move(Id sums) {
        return scatter_moves_.remembered({sums},
                                         [&] { return moves_.scatter_move(sums_.counts(sums)); });
    }

    // Forgets the nodes. What it knows of lines, shapes and sums stays.
    void forget_nodes() {
        for (Layer& layer : layers_) {
            layer.nodes.clear();
            layer.branches.clear();
            layer.outcomes.clear();
            layer.crossings.clear();
            layer.landed.clear();
        }
    }

    std::size_t node_bytes() const {
        std::size_t sum = 0;
        for (const Layer& layer : layers_) {
            sum += bytes_of(layer.nodes) + bytes_of(layer.branches) + bytes_of(layer.outcomes) +
                   layer.crossings.bytes();
        }
        return sum;
    }

    std::size_t bytes() const {
        std::size_t sum = filters_.bytes() + removals_.bytes() + moves_.bytes() + sums_.bytes();
        for (const Layer& layer : layers_) sum += layer.shapes.bytes();
        return sum + node_bytes();
    }

  private:
    static constexpr std::size_t kPartsBetweenChecks = 512;

    // Some columns of a branch that do the same to the lines and to the sums.
    struct Part {
        Bits columns;
        Move move;
        Id sums;
    };

    struct Layer {
        explicit Layer(Shapes<W> own_shapes) : shapes(std::move(own_shapes)) {
            branches.reserve(kFirstRoom);
        }

        Shapes<W> shapes;
        std::vector<Node> nodes;
        std::vector<Branch<W>> branches;
        std::vector<Outcome> outcomes;
        WordMap<2, Range> crossings;
        WordMap<2, Id> landed;

        // The crossing at hand.
        Id live = 0;
        std::vector<Part> parts;
        std::vector<Id> removals;  // For each new branch.
    };

    Id land(std::size_t layer, Range columns, Id rest) {
        Layer& own = layers_[layer];
        const std::vector<Block>& blocks = game_.layers[layer].blocks;
        const Id first = next_id(own.branches);
        for (Id block = 0; block < blocks.size(); ++block) {
            const auto [start, end] = blocks[block].columns;
            if (end <= columns.first || start >= columns.end) continue;
            const Range members{std::max(columns.first, start) - start,
                                std::min(columns.end, end) - start};
            own.branches.push_back(
                {Bits::of(members), {}, block, own.shapes.landed(block), rest, kNone});
        }
        own.live = 0;
        return add_node(layer, {first, next_id(own.branches)});
    }

    std::size_t most_after(std::size_t layer, const Branch<W>& branch) const {
        return layer == last_ ? 0 : layers_[layer + 1].nodes[branch.rest].most;
    }

    Id add_node(std::size_t layer, Range branches) {
        Layer& own = layers_[layer];
        std::size_t most = 0;
        for (Id at = branches.first; at < branches.end; ++at) {
            const Branch<W>& branch = own.branches[at];
            most = std::max(most, own.shapes.most(branch.shape) + most_after(layer, branch));
        }
        own.nodes.push_back({branches, own.live, step_, static_cast<std::uint16_t>(most)});
        return next_id(own.nodes) - 1;
    }

    // Whether the screen is nothing to the later reels.
    bool is_idle(Id live, Id sums) const { return (live | sums) == 0 && !by_screen_; }

    PYPROBE_HOT_LOOP Range cross_anew(std::size_t layer, Id node, Id live, Id sums) {
        Layer& own = layers_[layer];
        const Id first = next_id(own.branches);
        const Range branches = own.nodes[node].branches;
        const AskedRows rows = moves_.asked(layer, live);
        own.live = live;
        own.removals.clear();
        for (Id at = branches.first; at < branches.end; ++at) {
            split(layer, at, rows, sums);
            follow(layer, at);
        }
        const Id first_outcome = next_id(own.outcomes);
        if (is_unchanged(layer, first)) {
            own.branches.resize(first);
            own.outcomes.push_back({own.removals[0], node});
        } else {
            add_outcomes(layer, first);
        }
        return {first_outcome, next_id(own.outcomes)};
    }

    void split(std::size_t layer, Id at, AskedRows rows, Id sums) {
        Layer& own = layers_[layer];
        const Branch<W>& branch = own.branches[at];
        const auto by_lines = [&](const Bits& columns, Id after) {
            own.shapes.split(branch.shape, columns, rows,
                             [&](const Bits& part, const Letters& letters) {
                                 Part& next = own.parts.emplace_back();
                                 next.columns = part;
                                 next.sums = after;
                                 moves_.add_up(next.move, layer, rows, letters);
                             });
        };
        if (is_idle(0, sums)) return by_lines(branch.columns, 0);
        const std::size_t most = most_after(layer, branch);
        Bits out;
        for (const auto& kind : own.shapes.screen_kinds(branch.shape)) {
            const Bits columns = branch.columns & kind.columns;
            if (!columns) continue;
            const Id after = sums_.added(sums, kind.part, most);
            if (is_idle(0, after)) {
                out |= columns;
            } else {
                by_lines(columns, after);
            }
        }
        if (out) by_lines(out, 0);
    }

    // Takes the parts of a branch through the later reels.
    void follow(std::size_t layer, Id branch) {
        Layer& own = layers_[layer];
        unchecked_parts_ += own.parts.size();
        if (unchecked_parts_ > kPartsBetweenChecks) check();
        const Id rest = own.branches[branch].rest;
        for (const Part& part : own.parts) {
            if (layer == last_) {
                const Id move = part.sums == 0 ? 0 : scatter_move(part.sums);
                add_branches(layer, branch, part, {moves_[move].earlier, move});
            } else if (is_idle(part.move.next, part.sums)) {
                add_branches(layer, branch, part, {0, rest});
            } else {
                Layer& next = layers_[layer + 1];
                const Range outcomes = next.crossings.remembered(
                    {paired(rest, part.move.next), paired(part.sums, step_)},
                    [&] { return cross_anew(layer + 1, rest, part.move.next, part.sums); });
                for (Id at = outcomes.first; at < outcomes.end; ++at) {
                    add_branches(layer, branch, part, next.outcomes[at]);
                }
                unchecked_parts_ += outcomes.size();
            }
        }
        own.parts.clear();
    }

    PYPROBE_OUT_OF_LINE void check() {
        unchecked_parts_ = 0;
        control_.check();
        if (bytes() > most_bytes_) throw Overgrown();
    }

    void add_branches(std::size_t layer, Id from, const Part& part, Outcome later) {
        Layer& own = layers_[layer];
        const Removal removal = removals_[later.removal];
        const Id earlier = removals_.joined(part.move.earlier, removal.earlier);
        const auto rows = static_cast<RowBits>(part.move.rows | removal.rows);
        const Branch<W>& parent = own.branches[from];
        Prize won = part.move.prize;
        if (layer == last_ && later.node != 0) add(won, moves_[later.node].prize);
        won = multiplied(won, multiplier_);
        add(won, parent.won);
        const auto add_branch = [&, block = parent.block, shape = parent.shape](const Bits& columns,
                                                                                RowBits removed) {
            const Id after = removed != 0 ? own.shapes.dropped(shape, removed) : shape;
            own.branches.emplace_back() = {columns, won, block, after, later.node, from};
            own.removals.push_back(earlier);
        };
        if (removal.scatters == 0) [[likely]]
            return add_branch(part.columns, rows);
        find_scatters(layer, parent.shape, part.columns, removal.scatters);
        for (const auto& [columns, scattered] : scattered_) add_branch(columns, rows | scattered);
    }

    // Splits the columns by the rows in which they show some scatters.
    PYPROBE_OUT_OF_LINE void find_scatters(std::size_t layer, Id shape, const Bits& columns,
                                           Word scatters) {
        Shapes<W>& shapes = layers_[layer].shapes;
        scattered_.clear();
        shapes.split_by_marks(shape, columns, [&](const Bits& part) {
            const Column column = shapes.shown(shape, part);
            Word rows = 0;
            for_each_bit(scatters, [&](std::size_t at) {
                const Scatter& scatter = game_.tables.scatters[at];
                if (!scatter.on_reels[game_.layers[layer].reel]) return;
                for (std::size_t row = 0; row < column.rows; ++row) {
                    rows |= Word{scatter.symbols[column.cells[row]]} << row;
                }
            });
            scattered_.emplace_back(part, static_cast<RowBits>(rows));
        });
    }

    // Whether the new branches, from `first` on, hold the old ones' spins as they were, with one
    // removal for all.
    bool is_unchanged(std::size_t layer, Id first) const {
        const Layer& own = layers_[layer];
        if (by_screen_) return false;
        for (Id at = first; at < own.branches.size(); ++at) {
            const Branch<W>& branch = own.branches[at];
            const Branch<W>& parent = own.branches[branch.parent];
            if (branch.won != parent.won || branch.shape != parent.shape ||
                branch.rest != (layer == last_ ? 0 : parent.rest) ||
                own.removals[at - first] != own.removals[0]) {
                return false;
            }
        }
        return true;
    }

    // Makes a node of the new branches for each removal.
    void add_outcomes(std::size_t layer, Id first) {
        Layer& own = layers_[layer];
        const std::vector<Id>& removals = own.removals;
        if (std::ranges::all_of(removals, [&](Id removal) { return removal == removals[0]; })) {
            own.outcomes.push_back({removals[0], add_node(layer, {first, next_id(own.branches)})});
            return;
        }
        // A counting sort: `places_` has the size of each removal's node, then its next place.
        places_.resize(removals_.size());
        const std::size_t first_outcome = own.outcomes.size();
        for (const Id removal : removals) {
            if (places_[removal]++ == 0) own.outcomes.push_back({removal, 0});
        }
        const auto outcomes = std::span(own.outcomes).subspan(first_outcome);
        Id place = first;
        for (const Outcome& outcome : outcomes) {
            place += std::exchange(places_[outcome.removal], place);
        }
        unsorted_.assign(own.branches.begin() + first, own.branches.end());
        for (std::size_t at = 0; at < removals.size(); ++at) {
            own.branches[places_[removals[at]]++] = unsorted_[at];
        }
        for (Outcome& outcome : outcomes) {
            const Id end = std::exchange(places_[outcome.removal], 0);
            outcome.node = add_node(layer, {std::exchange(first, end), end});
        }
    }

    const LineGame& game_;
    const Control& control_;
    std::size_t last_;
    bool by_screen_;
    Filters filters_;
    Removals removals_;
    Moves moves_;
    Sums sums_;
    WordMap<1, Id> scatter_moves_;
    std::vector<Layer> layers_;

    std::uint16_t step_ = 0;
    Word multiplier_ = 1;
    std::size_t most_bytes_ = 0;
    std::size_t unchecked_parts_ = 0;
    std::vector<std::pair<Bits, RowBits>> scattered_;
    std::vector<Id> places_;
    std::vector<Branch<W>> unsorted_;
};

}  // namespace pyprobe::slots::cascade
