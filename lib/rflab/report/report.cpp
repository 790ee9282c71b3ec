#include "rflab/report/report.hpp"

#include <set>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/report/internal/article.hpp"
#include "rflab/report/internal/html.hpp"
#include "rflab/report/internal/overview.hpp"
#include "rflab/report/internal/sections.hpp"
#include "rflab/report/internal/sources.hpp"

namespace rflab {
namespace {

/// KaTeX's style sheet, with each font's list of files replaced by the font itself.
std::string maths_style() {
  std::string style = read_file(resource("katex/katex.min.css"));
  constexpr std::string_view opening = "src:url(";
  for (size_t at = style.find(opening); at != std::string::npos; at = style.find(opening, at + 1)) {
    const size_t name = at + opening.size();
    const Path font = resource("katex") / style.substr(name, style.find(')', name) - name);
    style.replace(name, style.find_first_of(";}", name) - name,
                  report::data_url(read_file(font), "font/woff2") + ")");
  }
  return style;
}

/// Gives each second-level heading an anchor, and returns the list of links to them.
std::string contents_of(std::string& body) {
  std::string links;
  size_t count = 0;
  for (size_t at = body.find("<h2>"); at != std::string::npos; at = body.find("<h2>", at)) {
    links += std::format("<li><a href=\"#section-{}\">{}</a></li>", ++count,
                         body.substr(at + 4, body.find("</h2>", at) - at - 4));
    body.insert(at + 3, std::format(" id=\"section-{}\"", count));
  }
  return links;
}

/// Fills the page's <!--name--> slots in one pass, so that nothing filled in is read as a slot.
std::string filled(const std::string& page, const std::map<std::string, std::string>& slots) {
  std::string result;
  size_t done = 0;
  for (size_t at = page.find("<!--"); at != std::string::npos; at = page.find("<!--", done)) {
    const std::string name = page.substr(at + 4, page.find("-->", at) - at - 4);
    if (!slots.contains(name)) refuse_unknown("slot in the report's page", name, keys(slots));
    result.append(page, done, at - done).append(slots.at(name));
    done = at + name.size() + 7;
  }
  return result.append(page, done);
}

/// An appendix of closed boxes, which is printed only if the reader opens one.
std::string folded(std::string_view title, std::string_view preface, const std::string& boxes) {
  if (boxes.empty()) return "";
  return std::format(
      "<section class=\"folded\"><h2>{}</h2>\n<p>{} Those that you open are "
      "printed.</p>\n{}</section>\n",
      title, preface, boxes);
}

/// The figures that the article does not place, in a box for each experiment.
std::string further_figures(const report::Article& article,
                            const std::map<std::string, std::string>& figures,
                            const std::set<std::string>& placed) {
  std::string boxes;
  for (const ResultStatus& status : article.evaluation.statuses) {
    std::string html;
    for (const report::Exhibit& exhibit : article.gallery) {
      if (exhibit.status == &status && !placed.contains(exhibit.id)) html += figures.at(exhibit.id);
    }
    if (html.empty()) continue;
    // An article that places no figure leaves them all to this appendix.
    boxes += std::format(
        "<details class=\"box\"{}><summary>{} <code>{}</code></summary>\n{}</details>\n",
        placed.empty() ? " open" : "", report::escaped(status.experiment->summary),
        report::escaped(status.experiment->id), html);
  }
  return folded("Further figures", "These are the figures that the article does not show.", boxes);
}

}  // namespace

std::string report_html(const RunEvaluation& evaluation, const Path& paper_folder) {
  require_claimed_metrics(evaluation);
  const report::Article article(evaluation);
  const report::Sources sources =
      report::read_sources(paper_folder / "sources.toml", article.tables);
  const auto figures = report::figures_html(article.gallery, evaluation.directory);
  std::set<std::string> placed;
  const auto html_from = [&](const Path& file) {
    std::string html;
    for (const auto& [markdown, figure] : article.passages_of(file)) {
      html += report::html_of(markdown);
      if (!figure.empty()) html += figures.at(*placed.insert(figure).first);
    }
    return html;
  };

  const Path abstract_file = paper_folder / "abstract.md";
  const std::string abstract = exists(abstract_file) ? html_from(abstract_file) : "";
  std::string body;
  for (const Path& file : report::article_files(paper_folder)) body += html_from(file);
  body += "<h2>How to cite</h2>\n<pre><code>" +
          report::escaped(report::citations(sources, evaluation)) + "</code></pre>\n";
  body += "<h2>Every verdict</h2>\n" + report::verdicts_html(article.tables);
  body += further_figures(article, figures, placed);
  body += folded("The tests", "Each test argues what the answer must be, then checks it.",
                 report::literate_tests(resource("tests")));
  body += "<h2>Provenance</h2>\n" + report::provenance(evaluation);
  const std::string contents = contents_of(body);

  const auto part = [](const char* name) { return read_file(resource("page") / name); };
  return filled(part("report.html"),
                {{"title", report::escaped(sources.title)},
                 {"subtitle", report::html_of(sources.subtitle)},
                 {"style", "<style>" + maths_style() + part("report.css") + "</style>"},
                 {"notices", report::notices(evaluation)},
                 {"abstract", abstract},
                 {"picture", report::verdict_picture(article.tables)},
                 {"findings", report::findings(article.tables, sources.headlines)},
                 {"contents", contents},
                 {"article", body},
                 {"script", "<script>" + read_file(resource("katex/katex.min.js")) + "\n" +
                                part("report.js") + "</script>"}});
}

}  // namespace rflab
