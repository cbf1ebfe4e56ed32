// The last two reels with AVX-512, for games whose packed winnings fit 32 bits.
//
// A field's gains at the last reel then fit a register or two, and one permutation looks up 16
// columns. The amounts wait in a queue, so that one long loop adds them to the histogram.
#pragma once

#include "slots/merge/open_scatters.hpp"
#include "slots/merge/stepper.hpp"
#include "slots/merge/winnings.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::merge {

class VectorFinisher {
  public:
    // Null if the processor or the two reels do not suit it.
    static std::unique_ptr<VectorFinisher> make(Simd simd, Stepper& before, Stepper& last,
                                                const OpenScatters& open_scatters,
                                                Histogram<1>& finished, const Control& control);

    virtual ~VectorFinisher() = default;

    // Returns false, and does nothing, if the state does not suit it.
    virtual bool cross_last_two(Words state, Winnings<1> winnings) = 0;

    // Adds what still waits in the queue to the histogram.
    virtual void flush() = 0;
};

}  // namespace pyprobe::slots::merge
