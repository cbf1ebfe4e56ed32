// What the symbols along one line win, read layer by layer.
//
// States that have the same future are one, and a reel's cell is given up as soon as every way on
// would remove it. So the later layers need not know which line a sure win came along.
#pragma once

#include <deque>

#include "slots/cascade/lines/filters.hpp"
#include "slots/cascade/lines/game.hpp"
#include "slots/screen/line_rules.hpp"

namespace pyprobe::slots::cascade {

// One win on one line, with no cascade multiplier.
struct Pay {
    std::size_t source;
    std::size_t size;
    Prize prize;
};

// A bit for each layer whose cell is removed, and kWins if there is any.
using Layers = std::uint16_t;
inline constexpr Layers kWins = 1U << kMaxReels;

class LineAutomaton {
  public:
    struct Edge {
        Id next = 0;  // 0 where the line is over.
        Layers removed = 0;
        std::array<Id, 2> pays{};  // 0 for none.

        bool operator==(const Edge&) const = default;
    };

    struct State {
        std::vector<Edge> edges;  // By symbol.
        Id filter = 0;
        // For each line, the first that has the same rows wherever they still matter.
        const std::uint16_t* first_alike = nullptr;
        Layers removable = 0;
    };

    LineAutomaton(const LineGame& game, Filters& filters);

    Id start() const { return start_; }
    const State& operator[](Id state) const { return states_[state]; }

    // Gives the state its edges, if it has none yet.
    void open(Id state) {
        if (states_[state].edges.empty()) open_prefix(state);
    }

    const Pay& pay(Id id) const { return pays_[id]; }
    Id pay_of(const Pay& pay);

    std::size_t bytes() const;

  private:
    // The symbols that a line has shown before a layer.
    struct Prefix {
        LineRules::Symbols symbols;  // By reel; 0 for one that fits no live probe.
        Probes live;
        std::size_t layer;
    };

    Edge edge_to(const Prefix& prefix, bool explores);
    Edge last_edge(const Prefix& prefix);
    Edge explored(const Prefix& prefix);
    bool is_small(const Prefix& prefix) const;
    std::vector<Edge> edges_from(const Prefix& prefix, bool explores);
    void open_prefix(Id state);
    void set_edges(State& state, std::vector<Edge> edges);
    const std::uint16_t* first_alike(Layers layers);

    const LineGame& game_;
    Filters& filters_;
    LineRules rules_;
    std::deque<State> states_;
    Interner futures_;
    std::vector<Id> state_of_future_;
    std::map<Id, Prefix> unopened_;
    std::vector<Pay> pays_;
    Interner pay_ids_;
    std::map<Layers, std::vector<std::uint16_t>> first_alike_;
    Id start_;
};

}  // namespace pyprobe::slots::cascade
