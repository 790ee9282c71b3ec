// How the pages and the exported tables word a verdict.
#pragma once

#include "rflab/claims/verdict_table.hpp"

namespace rflab::report {

/// The rule, as Markdown.
inline constexpr std::string_view verdict_rule =
    R"(A reading of a claim is *reproduced* if its criterion holds in at least 90% of the seeds, *not
reproduced* in at most 10%, and *fragile* between. The claim takes the verdict of its best reading.
The control applies the same criterion to something of which the claim is plainly false; if that
passes in more than half of the seeds, the test shows nothing and the verdict is *inconclusive*.
“Ours” is the median over the seeds.)";

/// "not reproduced".
std::string in_words(Verdict verdict);

/// "reproduced, 20 of 20 seeds"; "reproduced in 1 of 3 readings, 20 of 20 seeds".
std::string with_count(Verdict verdict, const std::string& count);

/// The control without the further sentences that explain its absence.
std::string brief_control(const ReadingRow& reading);

/// A line of the table. A claim with several readings has one of its own, then one for each.
struct VerdictLine {
  std::string says;  // or the reading's name
  std::string published, ours, criterion, control;
  Verdict verdict;
  std::string count;
  const ReadingRow* reading;  // whose test the line shows, if any
};
std::vector<VerdictLine> lines_of(const VerdictRow& claim);

/// Plain texts as a row of a Markdown table, which may be continued.
std::string markdown_row(const std::vector<std::string>& cells);

}  // namespace rflab::report
