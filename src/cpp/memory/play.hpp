#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/control.hpp"
#include "support/words.hpp"

namespace pyprobe::memory {

struct Table {
    std::uint32_t pairs;
    std::uint32_t known;     // Pictures with one card in memory at the start.
    std::uint32_t copies;    // Cards of each picture.
    std::uint32_t capacity;  // Cards that the player can remember.
};

// How many of `rounds` games had 0, 1, ... mismatches. Game i draws from stream i of the seed.
std::vector<Word> play_games(const Table& table, Word rounds, Word seed, std::size_t threads,
                             Control& control);

}  // namespace pyprobe::memory
