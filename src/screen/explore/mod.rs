pub async fn cards(_: super::Subject<'_>) -> Option<Vec<crate::view::Card>> { None }
