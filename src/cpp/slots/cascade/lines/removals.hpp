// What a screen's wins take from a layer and from those before it.
#pragma once

#include <bit>

#include "slots/cascade/lines/word_map.hpp"
#include "slots/screen/cells.hpp"

namespace pyprobe::slots::cascade {

// The layer before the first has no cells. Its rows say what becomes of the spin.
inline constexpr RowBits kHit = 1;
inline constexpr RowBits kGoesOn = 2;

struct Removal {
    RowBits rows;
    std::uint16_t scatters;  // A bit for each whose cells all go.
    Id earlier;              // The removal from the layer before.
};

// Numbers removals, so that equal ones have one id. 0 takes nothing from any layer.
class Removals {
  public:
    Removals() { id_of({}); }

    Removal operator[](Id id) const { return removals_[id]; }
    std::size_t size() const { return removals_.size(); }

    Id id_of(Removal removal) {
        return ids_.remembered({std::bit_cast<Word>(removal)}, [&] {
            removals_.push_back(removal);
            return next_id(removals_) - 1;
        });
    }

    Id joined(Id first, Id second) {
        if (first == 0 || second == 0 || first == second) return first | second;
        return joined_anew(first, second);
    }

    std::size_t bytes() const { return bytes_of(removals_) + ids_.bytes() + joined_.bytes(); }

  private:
    PYPROBE_OUT_OF_LINE Id joined_anew(Id first, Id second) {
        return joined_.remembered({paired(first, second)}, [&] {
            const Removal a = removals_[first];
            const Removal b = removals_[second];
            return id_of({static_cast<RowBits>(a.rows | b.rows),
                          static_cast<std::uint16_t>(a.scatters | b.scatters),
                          joined(a.earlier, b.earlier)});
        });
    }

    std::vector<Removal> removals_;
    WordMap<1, Id> ids_;
    WordMap<1, Id> joined_;
};

}  // namespace pyprobe::slots::cascade
