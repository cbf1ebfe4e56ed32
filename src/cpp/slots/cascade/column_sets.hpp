// Sets of one reel's columns, and the ways in which a set is split or tumbled.
//
// The same set meets the same question in many branches, so answers are kept while the memory
// budget lasts. Past it, an answer lives only until its Scope ends.
#pragma once

#include "slots/cascade/probes.hpp"
#include "slots/screen/reader.hpp"
#include "support/interner.hpp"

namespace pyprobe::slots::cascade {

struct Member {
    Window window;
    Word weight;
    Word column;  // Where it started, in its reel's list of columns.
};

using SetId = std::uint32_t;

struct ColumnSet {
    Window sample;   // Any one member, as it landed,
    Window covered;  // and with wilds expanded.
    Word weight;
    std::uint32_t first;
    std::uint32_t size;
};

// The sets from `first` up to `end`.
struct Parts {
    SetId first;
    SetId end;
};

class ColumnSets {
  public:
    ColumnSets(const SpinTables& tables, const Reader& reader, std::size_t max_bytes);

    class Scope {
      public:
        explicit Scope(ColumnSets& sets)
            : sets_(sets), set_count_(sets.sets_.size()), member_count_(sets.members_.size()) {}
        Scope(const Scope&) = delete;
        ~Scope() {
            if (sets_.full_) sets_.release(set_count_, member_count_);
        }

      private:
        ColumnSets& sets_;
        std::size_t set_count_;
        std::size_t member_count_;
    };

    // Forgets all, and makes set r the whole of reel r.
    void reset(const std::vector<Columns>& reels);
    bool full() const { return full_; }

    // Both last until the next set is made.
    const ColumnSet& operator[](SetId set) const { return sets_[set]; }
    const Member& member(SetId set, std::size_t i) const { return members_[sets_[set].first + i]; }

    // The most cells of a scatter that a member shows.
    std::size_t most(SetId set, std::size_t scatter) const {
        return most_[set * tables_.scatters.size() + scatter];
    }
    RowBits scatter_rows(const Window& window, std::size_t scatter) const;

    Parts split_by_symbols(SetId set, const ProbeLayer& layer, const ProbesByRow& asked);
    Parts split_by_scatter_count(SetId set, std::size_t scatter);
    Parts split_by_scatter_rows(SetId set, std::size_t scatter);
    SetId tumble(SetId set, std::size_t reel, RowBits removed);

  private:
    enum Question : std::uint8_t { kSymbols, kScatterCount, kScatterRows, kTumble };
    using Key = std::pair<Word, Word>;

    static Word ask(Question question, SetId set, Word detail) {
        return (Word{set} << 32) | (detail << 8) | question;
    }

    template <typename Answer>
    Parts remembered(Words question, const Answer& answer);
    template <typename KeyOf>
    Parts split(SetId set, const KeyOf& key_of);
    Parts add_set(std::size_t first_member);
    void release(std::size_t sets, std::size_t members);

    const SpinTables& tables_;
    const Reader& reader_;
    std::size_t max_bytes_;
    bool expands_;

    std::vector<ColumnSet> sets_;
    std::vector<Member> members_;
    std::vector<std::uint8_t> most_;
    Interner questions_;
    std::vector<Parts> answers_;
    bool full_ = false;
    std::size_t kept_sets_ = 0;
    std::size_t kept_members_ = 0;
    std::vector<std::pair<Key, std::uint32_t>> keyed_;
};

}  // namespace pyprobe::slots::cascade
