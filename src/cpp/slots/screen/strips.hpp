// Dropping a reel's cells, and refilling it from its strip.
#pragma once

#include <type_traits>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots {

class Strip {
  public:
    // A short strip is repeated, so that one refill wraps round at most once.
    explicit Strip(const Reel& reel) : period_(reel.strip.size()) {
        while (period_ < kMaxRows) period_ += reel.strip.size();
        while (symbols_.size() < period_ + sizeof(Window)) {
            symbols_.insert(symbols_.end(), reel.strip.begin(), reel.strip.end());
        }
    }

    // The `place` of a window after `fallen` new cells have come in.
    std::uint32_t raised(const Window& window, std::size_t fallen) const {
        const std::size_t rise = fallen << 4;
        return static_cast<std::uint32_t>(window.place - rise +
                                          (window.place < rise ? period_ << 4 : 0));
    }

    // The same for a top reel, which moves the other way along its strip.
    std::uint32_t advanced(const Window& window, std::size_t cells) const {
        const std::size_t place = window.place + (cells << 4);
        return static_cast<std::uint32_t>(place - (place >= period_ << 4 ? period_ << 4 : 0));
    }

    std::size_t period() const { return period_; }

    // At least a window's bytes can be read from here.
    const Symbol* from(std::uint32_t place) const { return &symbols_[place >> 4]; }

  private:
    std::size_t period_;
    std::vector<Symbol> symbols_;
};

inline void drop(std::false_type, const Strip& strip, Window& window, RowBits removed) {
    if (removed == 0) return;
    std::size_t fallen = window.rows();
    for (std::size_t row = fallen; row-- > 0;) {
        window.cells[fallen - 1] = window.cells[row];
        fallen -= (~Word{removed} >> row) & 1;
    }
    window.place = strip.raised(window, fallen);
    std::copy_n(strip.from(window.place), fallen, window.cells.begin());
}

// A top reel: the cells that are left slide to the left, and the strip comes in from the right.
inline void slide(const Strip& strip, Window& window, RowBits removed) {
    const std::size_t cells = window.rows();
    const std::size_t staying = cells - count(removed);
    window.place = strip.advanced(window, cells - staying);
    const Symbol* const from_strip = strip.from(window.place);
    for (std::size_t place = 0, kept = 0; place < cells; ++place) {
        window.cells[kept] = window.cells[place];
        kept += (~Word{removed} >> place) & 1;
    }
    for (std::size_t place = 0; place < cells; ++place) {
        window.cells[place] = place < staying ? window.cells[place] : from_strip[place];
    }
}

}  // namespace pyprobe::slots
