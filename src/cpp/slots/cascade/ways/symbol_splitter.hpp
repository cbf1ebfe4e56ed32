// Splits a bundle, reel by reel, until all of its spins show the same symbol wins.
#pragma once

#include "slots/cascade/ways/bundle.hpp"

namespace pyprobe::slots::cascade {

// What the reels read so far leave open.
struct Open {
    Probes live;
    bool ripe;  // Whether some probe may have won.
};

// A visitor has note(bundle, win, seen), for a win that each of the bundle's spins has, and
// reach(bundle, open, seen), for a part that has been read up to reel `end`.
class SymbolSplitter {
  public:
    SymbolSplitter(const ProbePlan& plan, ColumnSets& sets, Reader& reader)
        : plan_(plan), sets_(sets), reader_(reader) {
        reading_.lists_wins = true;
    }

    Open at_first() const { return {plan_.all, false}; }

    // The parts of a reel, if the reels before it are uniform.
    Parts parts_of(const Bundle& bundle, std::size_t reel) {
        Open open = at_first();
        for (std::size_t before = 0; before < reel; ++before) open = after(bundle, before, open);
        return sets_.split_by_symbols(bundle.sets[reel], plan_.layers[reel], open.live);
    }

    template <typename Visitor>
    void split(Bundle& bundle, std::size_t reel, std::size_t end, Open open, const Seen& seen,
               const Visitor& visitor) {
        if (open.live == 0 || reel == end) return visitor.reach(bundle, open, seen);
        const SetId whole = bundle.sets[reel];
        if (sets_[whole].size == 1) return cross(bundle, reel, end, open, seen, visitor);
        const ColumnSets::Scope scope(sets_);
        for_each_part(sets_, bundle, reel,
                      sets_.split_by_symbols(whole, plan_.layers[reel], open.live),
                      [&] { cross(bundle, reel, end, open, seen, visitor); });
    }

  private:
    Open after(const Bundle& bundle, std::size_t reel, Open open) const {
        const ProbeLayer& layer = plan_.layers[reel];
        const Stacks& window = sets_[bundle.sets[reel]].sample;
        Probes keeps = 0;
        Probes ripens = 0;
        for (std::size_t at = 0; at < window.size; ++at) {
            keeps |= layer.keeps[window.symbols[at]];
            ripens |= layer.ripens[window.symbols[at]];
        }
        return {open.live & keeps, open.ripe || (open.live & ripens) != 0};
    }

    template <typename Visitor>
    void cross(Bundle& bundle, std::size_t reel, std::size_t end, Open open, Seen seen,
               const Visitor& visitor) {
        open = after(bundle, reel, open);
        if (open.live == 0 && open.ripe) {
            reading_.removed = {};
            reading_.wins.clear();
            reader_.add_symbol_wins(show(sets_, bundle, plan_.layers.size(), screen_), reading_);
            for (const Win& win : reading_.wins) visitor.note(bundle, win, seen);
            seen.removed |= reading_.removed;
        }
        split(bundle, reel + 1, end, open, seen, visitor);
    }

    const ProbePlan& plan_;
    ColumnSets& sets_;
    Reader& reader_;
    Screen screen_;
    Reading reading_;
};

}  // namespace pyprobe::slots::cascade
