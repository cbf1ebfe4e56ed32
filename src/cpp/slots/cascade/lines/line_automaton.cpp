#include "slots/cascade/lines/line_automaton.hpp"

namespace pyprobe::slots::cascade {

namespace {

// A prefix with more ways on than this is a state of its own, whose edges are found when it is met.
constexpr std::size_t kMostWaysOn = 1024;

constexpr Layers kAllLayers = 2 * kWins - 1;

}  // namespace

LineAutomaton::LineAutomaton(const LineGame& game, Filters& filters)
    : game_(game), filters_(filters), rules_(game.tables), states_(1) {
    pay_of({});
    start_ = edge_to({{}, game.probes.all, 0}, false).next;
}

Id LineAutomaton::pay_of(const Pay& pay) {
    const Id id = pay_ids_.intern(
        std::array<Word, 4>{pay.source, pay.size, pay.prize.credits, pay.prize.awards});
    if (id == pays_.size()) pays_.push_back(pay);
    return id;
}

std::size_t LineAutomaton::bytes() const {
    const std::size_t each = sizeof(State) + game_.tables.symbols * sizeof(Edge);
    return states_.size() * each + futures_.bytes() + bytes_of(pays_) + pay_ids_.bytes();
}

// The edge has all the cells that the prefix is known to lose.
LineAutomaton::Edge LineAutomaton::edge_to(const Prefix& prefix, bool explores) {
    if (prefix.live == 0) return last_edge(prefix);
    if (explores || is_small(prefix)) return explored(prefix);
    unopened_[next_id(states_)] = prefix;
    states_.push_back({{}, 0, first_alike(kAllLayers), kAllLayers});
    return {next_id(states_) - 1, 0, {}};
}

LineAutomaton::Edge LineAutomaton::last_edge(const Prefix& prefix) {
    LineRules::Factors ones;
    ones.fill(1);
    const LineWins found = rules_.read_multiplied(prefix.symbols, ones);
    Edge edge;
    if (!found.prize.wins()) return edge;
    edge.removed = kWins;
    for (std::size_t layer = 0; layer < prefix.layer; ++layer) {
        const bool goes = rows_on(found.cells, game_.layers[layer].reel) != 0;
        edge.removed |= static_cast<Layers>(Word{goes} << layer);
    }
    for (std::size_t at = 0; at < found.wins.size(); ++at) {
        const Win& win = found.wins[at];
        if (win.prize.wins()) edge.pays[at] = pay_of({win.source, win.size, win.prize});
    }
    return edge;
}

LineAutomaton::Edge LineAutomaton::explored(const Prefix& prefix) {
    std::vector<Edge> edges = edges_from(prefix, true);
    // A cell on this layer or past it goes only if it fits, which symbol 0 never does.
    Layers sure = kAllLayers;
    for (const Edge& edge : edges) sure &= edge.removed;
    Layers removable = 0;
    std::vector<Word> future{prefix.layer};
    for (Edge& edge : edges) {
        edge.removed ^= sure;
        removable |= edge.removed;
        removable |= states_[edge.next].removable;
        future.insert(future.end(),
                      {paired(edge.next, edge.removed), paired(edge.pays[0], edge.pays[1])});
    }
    const auto as_first = [&](const Edge& edge) { return edge == edges[0]; };
    if (edges[0].next == 0 && std::ranges::all_of(edges, as_first)) return {0, sure, edges[0].pays};
    const std::size_t number = futures_.intern(future);
    if (number == state_of_future_.size()) {
        state_of_future_.push_back(next_id(states_));
        const auto matter = static_cast<Layers>(removable | Word{kAllLayers} << prefix.layer);
        states_.push_back({{}, 0, first_alike(matter), removable});
        set_edges(states_.back(), std::move(edges));
    }
    return {state_of_future_[number], sure, {}};
}

bool LineAutomaton::is_small(const Prefix& prefix) const {
    std::size_t ways = 1;
    for (std::size_t layer = prefix.layer; layer < game_.layers.size(); ++layer) {
        std::size_t here = 1;
        for (const Symbol symbol : game_.layers[layer].symbols) {
            here += game_.probes.layers[layer].seen(symbol, prefix.live) != 0;
        }
        ways *= here;
        if (ways > kMostWaysOn) return false;
    }
    return true;
}

std::vector<LineAutomaton::Edge> LineAutomaton::edges_from(const Prefix& prefix, bool explores) {
    const ProbeLayer& probes = game_.probes.layers[prefix.layer];
    const auto edge_for = [&](Symbol symbol) {
        Prefix longer{prefix.symbols, probes.keeps[symbol] & prefix.live, prefix.layer + 1};
        longer.symbols[probes.reel] = symbol;
        return edge_to(longer, explores);
    };
    std::vector<Edge> edges(game_.tables.symbols, edge_for(0));
    for (const Symbol symbol : game_.layers[prefix.layer].symbols) {
        if (probes.seen(symbol, prefix.live) != 0) edges[symbol] = edge_for(symbol);
    }
    return edges;
}

void LineAutomaton::open_prefix(Id state) {
    set_edges(states_[state], edges_from(unopened_.extract(state).mapped(), false));
}

void LineAutomaton::set_edges(State& state, std::vector<Edge> edges) {
    state.filter = filters_.where([&](Symbol a, Symbol b) { return edges[a] == edges[b]; });
    state.edges = std::move(edges);
}

const std::uint16_t* LineAutomaton::first_alike(Layers layers) {
    std::vector<std::uint16_t>& firsts = first_alike_[layers];
    WordMap<1, std::uint16_t> by_rows;
    for (std::size_t line = firsts.size(); line < game_.tables.lines.size(); ++line) {
        Word rows = 0;
        for (std::size_t layer = 0; layer < game_.layers.size(); ++layer) {
            const Word row = game_.tables.lines[line][game_.layers[layer].reel];
            rows = rows << 4 | row * ((Word{layers} >> layer) & 1);
        }
        firsts.push_back(
            by_rows.remembered({rows}, [&] { return static_cast<std::uint16_t>(line); }));
    }
    return firsts.data();
}

}  // namespace pyprobe::slots::cascade
