#include "rflab/claims/check_formats.hpp"
#include "rflab/harness/json.hpp"

namespace rflab {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json evidence_json(const Evidence& evidence) {
  return {{"held", evidence.held},
          {"seeds", evidence.seeds},
          {"value", evidence.seeds > 0 ? Json(evidence.median) : Json()}};
}

Json reading_json(const ReadingResult& judged) {
  const Reading& reading = judged.reading;
  Json json = evidence_json(judged.evidence);
  json.update({{"verdict", name_of(judged.verdict)},
               {"provisional", judged.evidence.is_provisional()},
               {"criterion", or_null(reading.criterion.text())},
               {"experiment", or_null(reading.measure.experiment)},
               {"metric", or_null(reading.measure.metric)},
               {"control", nullptr}});
  if (reading.control) {
    json["control"] = evidence_json(judged.control.value_or(Evidence()));
    json["control"]["is"] = reading.control->is;
  }
  return json;
}

Json claim_json(const ClaimResult& judged) {
  const Claim& claim = judged.claim;
  Json json = reading_json(judged.best);
  json.update({{"id", claim.id},
               {"published", or_null(claim.published)},
               {"where", claim.where},
               {"says", claim.says},
               {"reason", claim.reason},
               {"no_control", or_null(claim.no_control)},
               {"readings", Json::array()}});
  for (const ReadingResult& entry : judged.readings) {
    json["readings"].push_back(reading_json(entry));
    json["readings"].back().update(
        {{"name", entry.reading.name}, {"words", or_null(entry.reading.words)}});
  }
  return json;
}

}  // namespace

std::string format_check_json(const RunEvaluation& found, const CheckResult& check) {
  Json json{{"claims", Json::array()},
            {"drift", Json::array()},
            {"experiments", Json::array()},
            {"tolerated", Json::array()},
            {"passed", check.failures.empty()}};
  for (const ClaimResult& entry : found.claims) json["claims"].push_back(claim_json(entry));
  for (const Drift& item : check.tolerated)
    json["tolerated"].push_back({{"subject", item.subject}, {"message", item.message}});
  for (const Drift& item : check.failures) {
    json["drift"].push_back({{"kind", item.kind},
                             {"experiment", or_null(item.experiment)},
                             {"subject", or_null(item.subject)},
                             {"value", item.value ? Json(*item.value) : Json()},
                             {"baseline", item.accepted ? Json(item.accepted->value) : Json()},
                             {"tolerance", item.accepted ? Json(item.accepted->tolerance) : Json()},
                             {"message", item.message},
                             {"next", item.next}});
  }
  for (const ResultStatus& status : found.statuses) {
    json["experiments"].push_back({{"id", status.experiment->id},
                                   {"state", status.get_state_name()},
                                   {"why", or_null(status.reason)}});
  }
  return format_json(json, 2);
}

}  // namespace rflab
