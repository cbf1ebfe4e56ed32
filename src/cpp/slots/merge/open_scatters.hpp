// Whether the scatters on the reels that are left can still change what a spin wins.
//
// Most spins have too few by the last reels. Columns that differ only in scatters are then crossed
// as one, and the digits stay as they are, since every count that they can reach pays the same.
#pragma once

#include "slots/merge/packing.hpp"
#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

class OpenScatters {
  public:
    OpenScatters(const Packing& packing, const std::vector<ReelLetters>& reels)
        : packing_(packing), open_(reels.size() + 1) {
        const Word codes = packing.scatter_codes();
        std::vector<std::pair<Word, Word>> prizes;
        for (Word code = 0; code < codes; ++code) {
            const Prize prize = packing.scatter_prize(code);
            prizes.emplace_back(prize.credits, prize.awards);
        }
        open_.back().resize(codes);
        for (std::size_t layer = reels.size(); layer-- > 0;) {
            std::vector<Word> gains = reels[layer].scatter_gains;
            std::ranges::sort(gains);
            gains.erase(std::unique(gains.begin(), gains.end()), gains.end());
            const std::vector<std::uint8_t>& later = open_[layer + 1];
            open_[layer] = later;  // A reel that is crossed without its scatters adds 0.
            for (const Word gain : gains) {
                for (Word code = 0; code + gain < codes; ++code) {
                    if (later[code + gain] != 0 || prizes[code + gain] != prizes[code]) {
                        open_[layer][code] = 1;
                    }
                }
            }
        }
    }

    // For a spin that has won `packed` before this layer.
    bool at(std::size_t layer, Word packed) const {
        return open_[layer][packing_.scatter_code(packed)] != 0;
    }

    bool before_last(Word packed) const { return at(open_.size() - 3, packed); }
    bool at_last(Word packed) const { return at(open_.size() - 2, packed); }

  private:
    const Packing& packing_;
    std::vector<std::vector<std::uint8_t>> open_;  // By layer and code.
};

}  // namespace pyprobe::slots::merge
