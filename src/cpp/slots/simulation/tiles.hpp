// What lies on a screen besides the symbols that it shows, and the cells that a feature holds.
#pragma once

#include "slots/screen/levels.hpp"
#include "slots/simulation/round_tables.hpp"

namespace pyprobe::slots::simulation {

using ReelValues = std::array<Number, kMaxRows>;
using Values = std::array<ReelValues, kMaxReels>;

struct Tiles {
    const Screen& shown;
    const Screen& landed;  // The same object as `shown`, where the two cannot differ.
    const Values* values;  // Null where none were drawn.
};

// Symbols that a hold can keep have the same numbers in every mode.
struct HeldReel {
    Window shown;
    Window landed;
    ReelValues values{};    // 0 for the cells that are not held whole.
    RowBits whole = 0;      // These stay as they are.
    RowBits as_landed = 0;  // These are revealed afresh.
};

struct HeldCells {
    std::array<HeldReel, kMaxReels> reels;
    bool has_values = false;  // Otherwise all are 0, whatever is stored.
};

// What the screen of a feature's spin depends on, besides its own draws.
struct Lasting {
    const Hold* hold = nullptr;
    HeldCells held;
    Levels levels;
};

// Finds the cells of a screen that stay.
class Holder {
  public:
    Holder(const Hold& hold, std::size_t reels);

    void keep(const Tiles& tiles, HeldCells& held) const;

  private:
    static constexpr std::uint8_t kNotExpanding = 0xff;

    void expand(HeldReel& reel) const;

    std::size_t reels_;
    // 1 for a symbol that is held, and bit 16 as well if it also expands.
    std::array<std::uint32_t, kMaxSymbols> kinds_{};
    std::array<std::uint8_t, kMaxSymbols> expanding_order_{};
};

// For each set of rows, a window whose bytes are all ones in those rows.
using RowMasks = std::array<std::array<std::uint8_t, sizeof(Window)>, 1 << kMaxRows>;
extern const RowMasks kRowMasks;

// Copies some rows. It writes the window at once, so that reading it need not wait for the writes.
inline void overlay(Window& window, const Window& from, RowBits rows) {
    using Bytes = RowMasks::value_type;
    Bytes bytes = std::bit_cast<Bytes>(window);
    const Bytes others = std::bit_cast<Bytes>(from);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] ^= static_cast<std::uint8_t>((unsigned{bytes[index]} ^ others[index]) &
                                                  kRowMasks[rows][index]);
    }
    window = std::bit_cast<Window>(bytes);
}

}  // namespace pyprobe::slots::simulation
