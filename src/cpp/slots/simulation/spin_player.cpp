#include "slots/simulation/spin_player.hpp"

#include "slots/screen/player.hpp"
#include "slots/simulation/cell_draws.hpp"
#include "slots/simulation/readings.hpp"
#include "slots/simulation/settled_columns.hpp"

namespace pyprobe::slots::simulation {

namespace {

// An independent reel has a column for each height alone, whose cells are drawn later.
std::vector<Columns> columns_of(const ScreenTables& tables) {
    std::vector<Columns> columns = strip_columns(tables.spin);
    for (std::size_t index = 0; tables.independent && index < tables.spin.width(); ++index) {
        const Reel& reel = tables.spin.reels[index];
        columns[index].clear();
        for (const Height& height : reel.heights) {
            columns[index].emplace_back(column_at(reel, 0, height.rows)).weight = height.weight;
        }
    }
    return columns;
}

template <typename Cells>
class SpinPlayerFor final : public SpinPlayer {
  public:
    explicit SpinPlayerFor(const ReelSet& reels)
        : tables_(reels.tables),
          filter_(reels.filter),
          settled_(reels.settled.get()),
          cascades_(!tables_.spin.cascade_multipliers.empty()),
          draws_(tables_.draws()),
          screens_(tables_.spin, filter_.simd),
          cell_draws_(tables_, reels.independent, screens_),
          readings_(tables_.spin, tables_.readings) {
        for (std::size_t reel = 0; reel < filter_.landed.size(); ++reel) {
            windows_[reel] = filter_.landed[reel].data();
        }
        if (cascades_ && tables_.has_events && !draws_ && readings_.size() == 0 &&
            tables_.spin.wins != Wins::kLines) {
            wide_ = wide_areas(filter_, &listed_);
        }
        records.readings_each = readings_.size();
        records.readings.resize(Batch::kCapacity * readings_.size());
    }

    bool draws() const override { return draws_; }

    void play(const Batch& batch, const PerSpin<Word>& keys, PerSpin<Prize>& prizes) override {
        if (settled_ != nullptr) {
            if (draws_) settled_->draw(batch, keys, settled_batch_);
            const Batch& settled = draws_ ? settled_batch_ : batch;
            player_for(settled_->filter()).play(settled, prizes);
            return settled_->read(settled, records.readings.data());
        }
        if (wide_) {
            wide_->play(batch, prizes);
            return record_listed(batch.size, prizes);
        }
        if (!draws_ && readings_.size() == 0 && !(cascades_ && tables_.has_events)) {
            return player_for(filter_).play(batch, prizes);
        }
        cell_draws_.want_values(tables_.keeps_values);
        if (tables_.by_screen) records.links.assign(batch.size, {});
        for (std::size_t first = 0; first < batch.size; first += ScreenBatch::kSlots) {
            const std::size_t size = std::min(ScreenBatch::kSlots, batch.size - first);
            land(batch, first, size, &keys[first], nullptr);
            play_out(first, size, &prizes[first], nullptr);
        }
    }

    Prize play_one(const Batch& batch, std::size_t spin, Word key, Lasting& lasting) override {
        cell_draws_.want_values(tables_.keeps_values);
        land(batch, spin, 1, &key, &lasting);
        if (!tables_.spin.cell_steps.empty() || cascades_ || watcher != nullptr) {
            screens_.list_wins(watcher != nullptr);
            if (tables_.by_screen) records.links.assign(1, {});
            Prize prize;
            play_out(0, 1, &prize, tables_.levels_last ? &lasting.levels : nullptr);
            return prize;
        }
        if (readings_.size() != 0) {
            with_vectors(filter_.simd, [&](auto vectors) {
                readings_.read(vectors, cell_draws_.tiles(0), held_, records.readings.data());
            });
        }
        if (tables_.spin.sources == 0) return {};
        screens_.reader.read(screens_.screens[0], 0, reading_);
        return reading_.prize;
    }

    void replay(const Batch& batch, std::size_t spin, Word key) override {
        struct Refiller : ScreenObserver {
            void refilled(Slots slots, const CellSet* removed) { player.refill(slots, removed); }
            SpinPlayerFor& player;
        } refiller{{}, *this};
        cell_draws_.want_values(true);
        land(batch, spin, 1, &key, nullptr);
        if (cascades_) screens_.play(1, refiller);
    }

    Tiles tiles() const override { return cell_draws_.tiles(0); }

  private:
    // Writes the prizes and the records of the spins from `first` on.
    struct Recorder {
        void shown(Slots slots, std::size_t step) {
            if (player.watcher != nullptr) player.watcher->shown(player.tiles());
            if (!player.cascades_ || !player.tables_.has_events) return;
            Records& kept = player.records;
            for (const std::uint8_t slot : slots) {
                kept.cascades[first + slot] = static_cast<std::uint16_t>(step);
            }
            if (player.tables_.by_screen) player.add_records(slots, first, step);
        }

        void read(std::size_t slot, std::size_t, const Reading& reading) {
            add(prizes[slot], reading.prize);
            if (player.watcher != nullptr) player.watcher->read(reading);
            if (!player.tables_.by_screen) return;
            Records& kept = player.records;
            (reading.late.wins() ? kept.late[first + slot]
                                 : kept.links[player.newest_[slot]].prize) = reading.prize;
        }

        void refilled(Slots slots, const CellSet* removed) { player.refill(slots, removed); }

        SpinPlayerFor& player;
        std::size_t first;
        Prize* prizes;
    };

    // Most spins need no screen to be built for their wins, where the columns alone settle them.
    Player& player_for(const ColumnFilter& filter) {
        if (!player_) player_ = std::make_unique<Player>(filter);
        return *player_;
    }

    // What a Recorder would have written, from the list of the batch's cascades.
    void record_listed(std::size_t spins, const PerSpin<Prize>& prizes) {
        std::fill_n(records.cascades.begin(), spins, 0);
        for (const Cascade& cascade : listed_) ++records.cascades[cascade.spin];
        if (!tables_.by_screen) return;
        records.links.assign(spins + listed_.size(), {});
        PerSpin<Prize> before{};
        PerSpin<std::uint32_t> newest;
        std::iota(newest.begin(), newest.end(), 0);
        const auto gain = [&](std::size_t spin, Prize so_far) {
            const Prize earlier = std::exchange(before[spin], so_far);
            return Prize{so_far.credits - earlier.credits, so_far.awards - earlier.awards};
        };
        auto next = static_cast<std::uint32_t>(spins);
        for (const auto& [spin, so_far] : listed_) {
            records.links[newest[spin]] = {gain(spin, so_far), next};
            newest[spin] = next++;
        }
        for (std::size_t spin = 0; spin < spins; ++spin) {
            records.late[spin] = {};
            (tables_.spin.scatters_each ? records.links[newest[spin]].prize : records.late[spin]) =
                gain(spin, prizes[spin]);
        }
    }

    void land(const Batch& batch, std::size_t first, std::size_t size, const Word* keys,
              const Lasting* lasting) {
        with_reel_count(filter_.landed.size(), [&](auto reels) {
            for (std::size_t slot = 0; slot < size; ++slot) {
                for (std::size_t reel = 0; reel < reels; ++reel) {
                    screens_.screens[slot][reel] =
                        windows_[reel][batch.columns[reel][first + slot]];
                }
            }
        });
        if (!draws_ && !tables_.keeps_landed && cell_draws_.tiles(0).values == nullptr) {
            held_ = lasting != nullptr ? cell_draws_.cover_with_held(0, *lasting) : Cells{};
            return;
        }
        with_vectors(filter_.simd, [&](auto vectors) {
            for (std::size_t slot = 0; slot < size; ++slot) {
                held_ = cell_draws_.land(vectors, slot, keys[slot], lasting);
            }
        });
    }

    void refill(Slots slots, const CellSet* removed) {
        with_vectors(filter_.simd,
                     [&](auto vectors) { cell_draws_.refill(vectors, slots, removed); });
    }

    void play_out(std::size_t first, std::size_t size, Prize* prizes, Levels* lasting) {
        std::fill_n(prizes, size, Prize{});
        Recorder recorder{*this, first, prizes};
        for (const std::uint8_t slot : screens_.play(size, recorder, lasting)) {
            prizes[slot] = {kTooMuch, 0};
        }
        if (!tables_.by_screen) take_last_readings(first, size);
    }

    void add_records(Slots slots, std::size_t first, std::size_t step) {
        for (const std::uint8_t slot : slots) {
            if (step == 0) {
                newest_[slot] = static_cast<std::uint32_t>(first + slot);
                records.late[first + slot] = {};
            } else {
                const auto next = static_cast<std::uint32_t>(records.links.size());
                records.links[newest_[slot]].next = next;
                newest_[slot] = next;
                records.links.emplace_back();
            }
        }
        take_readings(slots);
    }

    void take_last_readings(std::size_t first, std::size_t size) {
        if (readings_.size() == 0) return;
        for (std::size_t slot = 0; slot < size; ++slot) {
            newest_[slot] = static_cast<std::uint32_t>(first + slot);
        }
        take_readings(Slots(kEverySlot.data(), size));
    }

    void take_readings(Slots slots) {
        const std::size_t each = readings_.size();
        if (each == 0) return;
        if (records.readings.size() < records.links.size() * each) {
            records.readings.resize(2 * records.links.size() * each);
        }
        with_vectors(filter_.simd, [&](auto vectors) {
            for (const std::uint8_t slot : slots) {
                readings_.read(vectors, cell_draws_.tiles(slot), held_,
                               &records.readings[newest_[slot] * each]);
            }
        });
    }

    const ScreenTables& tables_;
    const ColumnFilter& filter_;
    const SettledColumns* settled_;
    std::array<const Window*, kMaxReels> windows_{};  // By reel and column.
    bool cascades_;
    bool draws_;
    std::unique_ptr<Player> player_;
    std::vector<Cascade> listed_;
    std::unique_ptr<WidePlayer> wide_;  // For cascades whose events read no screen.
    Batch settled_batch_{};
    Reading reading_;
    ScreenBatch screens_;
    CellDraws<Cells> cell_draws_;
    Readings<Cells> readings_;
    Cells held_{};  // Only a spin that is played alone has any.
    std::array<std::uint32_t, ScreenBatch::kSlots> newest_{};  // Each slot's last record.
};

}  // namespace

ReelSet::ReelSet(const ScreenTables& screen_tables, Simd simd)
    : tables(screen_tables),
      columns(columns_of(tables)),
      filter(tables.spin, columns, simd),
      reels(columns.begin(), columns.end()),
      settled(SettledColumns::of(tables, columns, simd)) {
    for (std::size_t reel = 0; reel < reels.size(); ++reel) {
        const Word tickets = reels[reel].tickets();
        if (reel == 0 || capped_product(groups.back().product, tickets) > kMostGroupTickets) {
            groups.push_back({.first = reel});
        }
        Group& group = groups.back();
        group.totals[group.reels++] = tickets;
        group.product *= tickets;
        group.uneven = (0 - group.product) % group.product;
        is_small &= tickets >> 32 == 0;
    }
    for (std::size_t reel = 0; tables.independent && reel < tables.spin.width(); ++reel) {
        independent.emplace_back(tables.spin.reels[reel]);
    }
}

ReelSet::~ReelSet() = default;

std::unique_ptr<SpinPlayer> spin_player(const ReelSet& reels) {
    if (fits_a_word(reels.tables.spin)) return std::make_unique<SpinPlayerFor<Word>>(reels);
    return std::make_unique<SpinPlayerFor<CellSet>>(reels);
}

}  // namespace pyprobe::slots::simulation
