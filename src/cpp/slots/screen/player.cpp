#include "slots/screen/player.hpp"

#include <utility>

#include "support/dispatch.hpp"

namespace pyprobe::slots {

std::size_t batch_size_for(const SpinTables& tables) {
    // So many tests of a line against a row of pays take about 10 ms.
    constexpr std::size_t kMostTests = 1 << 21;
    const std::size_t tests =
        tables.lines.size() * (tables.targets.size() + tables.patterns.size());
    return std::clamp<std::size_t>(kMostTests / (tests + 1), 1, Batch::kCapacity);
}

Player::Player(const ColumnFilter& filter)
    : filter_(filter),
      reels_(filter.landed.size()),
      batch_size_(batch_size_for(filter.tables)),
      screens_(filter.tables, filter.simd) {
    const SpinTables& tables = filter.tables;
    for (std::size_t reel = 0; reel < reels_; ++reel) landed_[reel] = filter.landed[reel].data();
    wide_ = tables.wins == Wins::kLines ? wide_lines(filter) : wide_areas(filter);
    if (filter.packed_words() > 0 && !wide_) line_credits_ = SparseTable(filter.packing.codes());
    if (!line_credits_) return;
    rules_ = std::make_unique<LineRules>(tables);
    for (const auto& line : tables.lines) line_masks_.push_back(filter.packing.mask(line));
}

void Player::play(const Batch& batch, PerSpin<Prize>& prizes) {
    if (wide_) return wide_->play(batch, prizes);
    screens_.list_wins(false);
    if (!rules_) return play_screens(batch, pick_possible_winners(batch), prizes, ignore, ignore);
    std::fill_n(prizes.begin(), batch.size, Prize{});
    const std::size_t picked = filter_.test_counts(batch, sums_, picks_);
    for (std::size_t index = 0; index < picked; ++index) {
        land(batch, &picks_[index], 1);
        Reading reading;
        screens_.reader.add_scatter_wins(screens_.screens[0], reading);
        prizes[picks_[index]] = reading.prize;
    }
    for (std::size_t block = 0; block < filter_.blocks(); ++block) {
        add_line_wins(block, filter_.test_lines(batch, block, open_, picks_), prizes);
    }
}

std::size_t Player::pick_possible_winners(const Batch& batch) {
    if (!filter_.applies() || filter_.tables.wins == Wins::kClusters) {
        std::iota(picks_.begin(), picks_.end(), std::uint16_t{0});
        return batch.size;
    }
    std::size_t picked = filter_.test_counts(batch, sums_, picks_);
    if (filter_.blocks() == 0) return picked;
    PerSpin<bool> wanted{};
    for (std::size_t index = 0; index < picked; ++index) wanted[picks_[index]] = true;
    for (std::size_t block = 0; block < filter_.blocks(); ++block) {
        picked = filter_.test_lines(batch, block, open_, picks_);
        for (std::size_t index = 0; index < picked; ++index) wanted[picks_[index]] = true;
    }
    return pick_spins(batch.size, picks_, [&](std::size_t spin) { return wanted[spin]; });
}

void Player::land(const Batch& batch, const std::uint16_t* spins, std::size_t size) {
    with_reel_count(reels_, [&](auto reels) {
        const std::array<const Window*, kMaxReels> landed = landed_;
        for (std::size_t slot = 0; slot < size; ++slot) {
            const std::size_t spin = spins[slot];
            for (std::size_t reel = 0; reel < reels; ++reel) {
                screens_.screens[slot][reel] = landed[reel][batch.columns[reel][spin]];
            }
        }
    });
}

PYPROBE_OUT_OF_LINE Prize Player::read_packed(std::size_t code) {
    const auto symbol_on = [&](std::size_t reel) { return filter_.packing.symbol(code, reel); };
    const Prize prize = rules_->read(reels_, symbol_on).prize;
    if (prize.awards == 0 && prize.credits < 0xffff) {
        line_credits_.data()[code] = static_cast<std::uint16_t>(prize.credits + 1);
    }
    return prize;
}

// Each pass reads one line of every spin that has one left, so that no branch depends on a spin.
void Player::add_line_wins(std::size_t block, std::size_t picked, PerSpin<Prize>& prizes) {
    const auto read_all = [&](auto words) {
        const Packing packing = filter_.packing;
        const PerSpin<WordPair>* const screens = sums_.data();
        const Packing::Words* const masks = &line_masks_[block * kBlockLines];
        const std::uint16_t* const known = line_credits_.data();
        Prize* const won = prizes.data();
        for (std::size_t size = picked, left = 0; size > 0; size = std::exchange(left, 0)) {
            for (std::size_t index = 0; index < size; ++index) {
                const std::size_t spin = picks_[index];
                const LineBits open = open_[spin];
                const Packing::Words& mask = masks[std::countr_zero(open)];
                Word masked = 0;
                for (std::size_t word = 0; word < words; ++word) {
                    masked |= screens[word / 2][spin].words[word % 2] & mask[word];
                }
                const std::size_t code = packing.code(masked);
                if (const Word credits = known[code]) {
                    won[spin].credits = capped_sum(won[spin].credits, credits - 1);
                } else {
                    add(won[spin], read_packed(code));
                }
                open_[spin] = open & (open - 1);
                picks_[left] = static_cast<std::uint16_t>(spin);
                left += (open & (open - 1)) != 0;
            }
        }
    };
    with_vectors(filter_.simd,
                 [&](auto) { with_constant<1, 2>(filter_.packed_words(), read_all); });
}

}  // namespace pyprobe::slots
