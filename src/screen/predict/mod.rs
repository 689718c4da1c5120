pub async fn cards(_: &super::Scene<'_>) -> Vec<crate::view::Card> { Vec::new() }
