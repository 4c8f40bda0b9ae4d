use super::*;
use crate::lab::comparison::sample::{degenerate, of_runs, of_times, run};

fn plot(report: &Report, id: &str) -> Plot {
    report.plots([[0, 1]]).into_iter().find(|plot| plot.id == id).unwrap()
}

fn one_in_two_times_out() -> Report {
    let times =
        of_times(&[&[Some(1.0), Some(2.0), Some(3.0), Some(4.0)], &[Some(0.1), None, Some(9.0), None]]);
    Report::of(times, Measure::Time)
}

#[test]
fn the_ecdf_ends_at_true_coverage() {
    let ends = plot(&one_in_two_times_out(), "ecdf")
        .series
        .into_iter()
        .map(|series| series.points.last().unwrap().at);
    assert_eq!(Vec::from_iter(ends), [[1.0, 100.0], [1.0, 50.0]]);
}

#[test]
fn time_outs_lie_on_the_scatters_border_and_lead_to_their_runs() {
    let report = one_in_two_times_out();
    let scatter = plot(&report, "scatter-1-2");
    let crosses = scatter.series.iter().find(|series| series.mark == Mark::Crosses).unwrap();
    assert_eq!(crosses.points.len(), 2);
    assert!(crosses.points.iter().all(|point| point.at[1] > 1.0 && point.at[1] < scatter.y.range[1]));
    let (_, point) = scatter.nearest(crosses.points[1].at, [100.0; 2], 5.0).unwrap();
    assert_eq!(report.comparison.runs()[point.run.unwrap()], run(1, 3, None));
    assert!(scatter.nearest([-5.0; 2], [100.0; 2], 5.0).is_none());
}

#[test]
fn degenerate_results_publish_without_a_nan() {
    for comparison in degenerate() {
        for measure in Measure::ALL {
            let report = Report::of(comparison.clone(), measure);
            let all = report.to_html() + &report.summary_table().to_csv() + &report.tests_table().to_latex();
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let labels = ["=1+1", "<script>&|\\input{x}_%\n"];
    let runs = (0..8).map(|index| run(index % 2, index / 2, Some(index as f64)));
    let report = Report::of(of_runs(&labels, runs.collect()), Measure::Time);
    assert!(!report.to_html().contains("<script"));
    for plot in report.plots([[0, 1]]) {
        let svg = plot.to_svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            document.descendants().any(|node| node.text().is_some_and(|text| text.starts_with("<script>&")))
        );
    }
    let table = report.summary_table();
    assert!(table.to_csv().contains("\n'=1+1,4,100,"));
    assert!(table.to_markdown().contains(r"| &lt;script&gt;\&\|\\input{x}\_% "));
    assert!(
        table
            .to_latex()
            .contains(r"\textless{}script\textgreater{}\&\textbar{}\textbackslash{}input\{x\}\_\% ")
    );
    assert_eq!(table.to_text().lines().count(), 3 + table.notes.len());
}

#[test]
fn a_plots_size_does_not_grow_with_its_runs() {
    let size = |count: usize| {
        let runs = (0..count).map(|index| run(index % 2, index / 2, Some(1.0 + index as f64 / count as f64)));
        let report = Report { comparison: of_runs(&["a", "b"], runs.collect()), ..one_in_two_times_out() };
        report.plots([[0, 1]]).iter().map(|plot| plot.to_svg().len()).sum::<usize>()
    };
    assert!(size(50_000) < size(5_000) * 3 / 2);
}

#[test]
fn runs_with_no_length_sort_last_both_ways() {
    let comparison = of_times(&[&[Some(2.0), None, Some(5.0)]]);
    assert_eq!(RunColumn::Length.sorted(&comparison, false), [0, 2, 1]);
    assert_eq!(RunColumn::Length.sorted(&comparison, true), [2, 0, 1]);
}
