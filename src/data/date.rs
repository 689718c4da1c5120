//! Dates as days since 1970-01-01, with the time of day as a fraction.

use jiff::SignedDuration;
use jiff::civil::{Date, date};

const EPOCH: Date = date(1970, 1, 1);

/// None if the calendar has no such day.
pub fn days(year: i32, month: i32, day: i32) -> Option<f64> {
    let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(EPOCH).as_hours() as f64 / 24.0)
}

/// Year, month and day.
pub fn civil(days: f64) -> (i32, i32, i32) {
    let hours = days.floor().clamp(-4e6, 2.9e6) as i64 * 24;
    let date = EPOCH.checked_add(SignedDuration::from_hours(hours)).unwrap_or(EPOCH);
    (date.year().into(), date.month().into(), date.day().into())
}

/// 2021-02-25, or 2021-02-25 14:30:00 if there is a time of day.
pub fn iso(days: f64) -> String {
    let seconds = (days * 86_400.0).round();
    let (year, month, day) = civil(seconds / 86_400.0);
    match seconds.rem_euclid(86_400.0) as u32 {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        s => format!("{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60),
    }
}

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
