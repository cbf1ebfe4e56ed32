// Sets of one reel's columns, and the ways in which a set is split or tumbled.
//
// The same set meets the same question in many branches, so answers are kept while the memory
// budget lasts. Past it, an answer lives only until its Scope ends.
#pragma once

#include "slots/cascade/probes.hpp"
#include "slots/screen/reader.hpp"
#include "support/interner.hpp"

namespace pyprobe::slots::cascade {

// A window as its distinct symbols, each with its rows.
struct Stacks {
    explicit Stacks(const Window& window = {});

    std::array<Symbol, kMaxRows> symbols{};
    std::array<RowBits, kMaxRows> rows{};
    std::uint8_t size = 0;
};

struct Member {
    Window window;
    Word weight;
    std::uint32_t reel;
    std::uint32_t column;  // Where it started, in its reel's list of columns.
};

using SetId = std::uint32_t;

struct ColumnSet {
    Stacks sample;  // Any one member, with wilds expanded.
    Word weight;
    std::uint32_t first;
    std::uint32_t size;
};

// The sets part(first) up to part(end).
struct Parts {
    std::uint32_t first;
    std::uint32_t end;
};

class ColumnSets {
  public:
    ColumnSets(const SpinTables& tables, const Reader& reader, std::size_t max_bytes);

    struct Sizes {
        std::size_t sets = 0;
        std::size_t members = 0;
        std::size_t parts = 0;
    };

    class Scope {
      public:
        explicit Scope(ColumnSets& sets) : sets_(sets), sizes_(sets.sizes()) {}
        Scope(const Scope&) = delete;
        ~Scope() {
            if (sets_.full_) sets_.release(sizes_);
        }

      private:
        ColumnSets& sets_;
        Sizes sizes_;
    };

    // Forgets all, and makes set r the whole of reel r.
    void reset(const std::vector<Columns>& reels);
    bool full() const { return full_; }

    SetId part(std::uint32_t index) const { return parts_[index]; }

    // Both last until the next set is made.
    const ColumnSet& operator[](SetId set) const { return sets_[set]; }
    const Member& member(SetId set, std::size_t i) const { return members_[sets_[set].first + i]; }

    // The most cells that a member adds to a scatter's count.
    std::size_t most(SetId set, std::size_t scatter) const {
        return most_[set * scatters_ + scatter];
    }
    RowBits scatter_rows(const Window& window, std::size_t scatter) const;

    Parts split_by_symbols(SetId set, const ProbeLayer& layer, Probes live);
    Parts split_by_scatter_count(SetId set, std::size_t scatter);
    Parts split_by_scatter_rows(SetId set, std::size_t scatter);
    Parts split_by_tallies(SetId set);

    // Ways do not care for rows, so the members of a set may have their symbols in any order. Each
    // loses the symbols that the sample has in rows `won`, and also the rows `scattered`.
    SetId tumble(SetId set, RowBits won, RowBits scattered) {
        // The sample is the same whenever the set is asked, so its rows name the symbols.
        const Word question = ask(kTumble, set, Word{won} << kMaxRows | scattered);
        Tumble& recent = recent_[fibonacci_hash(question, kRecentBits)];
        if (recent.question == question) return recent.answer;
        const SetId answer = tumble_anew(question, set, won, scattered);
        if (std::max(set, answer) < kept_.sets) recent = {question, answer};
        return answer;
    }

  private:
    enum Question : std::uint8_t { kSymbols, kScatterCount, kScatterRows, kTallies, kTumble };
    struct Tumble {
        Word question = 0;
        SetId answer = 0;
    };
    // The latest tumbles, in a table that takes an eighth of a level-2 cache of 1 MB.
    static constexpr unsigned kRecentBits = 13;
    using Key = std::pair<Word, Word>;

    static Word ask(Question question, SetId set, Word detail) {
        return (Word{set} << 32) | (detail << 8) | question;
    }

    template <typename Answer>
    Parts remembered(Words question, const Answer& answer);
    template <typename KeyOf>
    void split(SetId set, const KeyOf& key_of);
    SetId tumble_anew(Word question, SetId set, RowBits won, RowBits scattered);
    void add_part(std::size_t first_member);
    Sizes sizes() const { return {sets_.size(), members_.size(), parts_.size()}; }
    void release(Sizes earlier);

    const SpinTables& tables_;
    const Reader& reader_;
    std::size_t max_bytes_;
    std::size_t scatters_;
    bool expands_;

    std::vector<ColumnSet> sets_;
    std::vector<Member> members_;
    std::vector<std::uint8_t> most_;
    std::vector<SetId> parts_;
    Interner contents_;  // Of the sets that are kept, so that equal sets are one.
    std::vector<Word> content_;
    std::vector<Tumble> recent_;
    Interner questions_;
    std::vector<Parts> answers_;
    bool full_ = false;
    Sizes kept_;
    std::vector<std::pair<Key, std::uint32_t>> keyed_;
};

}  // namespace pyprobe::slots::cascade
