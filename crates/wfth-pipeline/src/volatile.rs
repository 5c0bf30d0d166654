//! Texts that will read differently in the next run.

use std::time::Duration;

use wfth_model::Timestamp;

/// Whether `text` has a time of day in it: `9:05`, `14:30:05` or `9時5分`.
pub fn has_time(text: &str) -> bool {
    text.match_indices([':', '：', '時']).any(|(at, mark)| {
        let after = &text[at + mark.len()..];
        let digits = after.chars().take_while(|c| c.is_numeric()).count();
        text[..at].ends_with(char::is_numeric) && (digits == 2 || (mark == "時" && digits == 1))
    })
}

/// Whether `text` has the date of `now` in it, in any time zone and any order of its parts.
pub fn has_today(text: &str, now: Timestamp) -> bool {
    const HALF_A_DAY: Duration = Duration::from_secs(14 * 3600);
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok())
            .collect()
    };
    let found = numbers(text);
    [now - HALF_A_DAY, now, now + HALF_A_DAY]
        .into_iter()
        .any(|moment| match numbers(&moment.to_string())[..] {
            [year, month, day, ..] => {
                let pair = |pair: &[u32]| pair == [month, day] || pair == [day, month];
                let has_day = found.contains(&year) && found.contains(&day);
                has_day
                    || (text.contains(['/', '月']) && found.windows(2).any(pair))
                    || text.contains(&format!("{year}{month:02}{day:02}"))
            }
            _ => false,
        })
}

/// Whether `text` tells how long something took, or how long ago it was.
pub fn has_elapsed_time(text: &str) -> bool {
    const UNITS: [&str; 8] = ["ms", "sec", "秒", "ミリ秒", "分前", "min", "s)", "s ago"];
    text.match_indices(|c: char| c.is_ascii_digit())
        .map(|(at, _)| text[at + 1..].trim_start())
        .any(|rest| rest == "s" || UNITS.iter().any(|unit| rest.starts_with(unit)))
}

/// Whether `text` says that work is under way, and so is about to be replaced.
pub fn is_progress(text: &str) -> bool {
    const UNDER_WAY: [&str; 7] = [
        "読み込み中",
        "読込中",
        "処理中",
        "検索中",
        "保存中",
        "送信中",
        "お待ち",
    ];
    text.ends_with('…') || text.ends_with("...") || UNDER_WAY.iter().any(|it| text.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_dates_and_timings_are_told_from_results() {
        let now = "2026-02-22T14:30:00Z".parse().unwrap();
        let varies = |text| has_time(text) || has_today(text, now) || has_elapsed_time(text);
        for text in [
            "14:30:05",
            "更新 9:05",
            "9時5分",
            "2026/2/23",
            "22 Feb 2026",
            "2月22日",
            "ORD-20260222-1",
            "8件 (0.12秒)",
            "took 35 ms",
        ] {
            assert!(varies(text), "{text}");
        }
        for text in [
            "1件",
            "数量: 50",
            "2024-04-01",
            "000-0000-0001",
            "3 samples",
        ] {
            assert!(!varies(text), "{text}");
        }
    }
}
