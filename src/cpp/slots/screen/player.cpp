#include "slots/screen/player.hpp"

#include <numeric>

#include "slots/screen/dispatch.hpp"

namespace pyprobe::slots {

Player::Player(const Sieve& sieve)
    : sieve_(sieve), reels_(sieve.landed.size()), reader_(sieve.tables, sieve.avx2) {
    const SpinTables& tables = sieve.tables;
    const std::size_t tests =
        tables.lines.size() * (tables.targets.size() + tables.patterns.size());
    batch_size_ = std::clamp<std::size_t>((1 << 21) / (tests + 1), 1, Batch::kCapacity);
    for (std::size_t reel = 0; reel < reels_; ++reel) landed_[reel] = sieve.landed[reel].data();
    if (tables.wins != Wins::kLines || !tables.cascade_multipliers.empty() || !sieve.applies()) {
        return;
    }
    rules_.emplace(tables);
    for (const auto& rows : tables.lines) {
        std::copy(rows.begin(), rows.end(), line_rows_.emplace_back().begin());
    }
}

void Player::play(const Batch& batch, PerSpin<Prize>& prizes) {
    if (!rules_) {
        return play_screens(batch, prizes, [](std::size_t, std::size_t, const Reading&) {});
    }
    std::fill_n(prizes.begin(), batch.size, Prize{});
    sieve_.test_counts(batch, reached_);
    const std::size_t picked = pick(reached_, batch.size);
    for (std::size_t index = 0; index < picked; ++index) {
        land(batch, picks_[index]);
        reading_.prize = {};
        reader_.add_scatter_wins(screen_, reading_);
        prizes[picks_[index]] = reading_.prize;
    }
    for (std::size_t block = 0; block < sieve_.blocks(); ++block) {
        add_line_wins(batch, block, prizes);
    }
}

template <typename Flag>
std::size_t Player::pick(const PerSpin<Flag>& flags, std::size_t size) {
    return pick_spins(0, size, picks_, [&](std::size_t spin) { return flags[spin] != 0; });
}

std::size_t Player::pick_possible_winners(const Batch& batch) {
    if (!sieve_.applies()) {
        std::iota(picks_.begin(), picks_.end(), std::uint16_t{0});
        return batch.size;
    }
    sieve_.test_counts(batch, reached_);
    for (std::size_t block = 0; block < sieve_.blocks(); ++block) {
        sieve_.test_lines(batch, block, open_);
        for (std::size_t spin = 0; spin < batch.size; ++spin) reached_[spin] |= open_[spin];
    }
    return pick(reached_, batch.size);
}

void Player::add_line_wins(const Batch& batch, std::size_t block, PerSpin<Prize>& prizes) {
    sieve_.test_lines(batch, block, open_);
    std::size_t picked = pick(open_, batch.size);

    // Each pass reads one line of every spin that has one left, so no branch depends on a spin.
    with_vectors(sieve_.avx2, [&](auto) {
        with_reel_count(reels_, [&](auto reels) {
            std::array<const Window*, kMaxReels> windows{};
            for (std::size_t reel = 0; reel < reels; ++reel) {
                windows[reel] = sieve_.covered[reel].data();
            }
            const auto* const lines = &line_rows_[block * kBlockLines];
            LineRules& rules = *rules_;
            while (picked > 0) {
                std::size_t left = 0;
                for (std::size_t index = 0; index < picked; ++index) {
                    const std::uint16_t spin = picks_[index];
                    const LineBits open = open_[spin];
                    const auto& rows = lines[std::countr_zero(open)];
                    const LineWins& won = rules.read(reels, [&](std::size_t reel) {
                        return windows[reel][batch.columns[reel][spin]].cells[rows[reel]];
                    });
                    add(prizes[spin], won.prize);
                    open_[spin] = open & (open - 1);
                    picks_[left] = spin;
                    left += (open & (open - 1)) != 0;
                }
                picked = left;
            }
        });
    });
}

}  // namespace pyprobe::slots
