//! Which catalog a new Subscription gets.

use super::support::*;

/// The stored catalog and the warnings, or the rejection.
fn catalog_of(config: Value, facts: &[Value], source: &str) -> Result<(String, String), String> {
    let (stored, warnings) = Rules::new(config, facts).admit(&subscription("s", source))?;
    Ok((text(&stored["spec"]["source"]).into(), warnings))
}

#[test]
fn the_catalog_table_holds_row_by_row() {
    let disabled = || openshift("OperatorHub", "cluster", json!({"disableAllDefaultSources": true}));
    let own = catalog("redhat-operators", "registry.corp.example/own:1");
    let preferred = with(catalog("zz", &mirrored("x/redhat-operator-index:v4.22")), json!({"spec": {"priority": 5}}));
    let (none, map) = (json!({}), json!({"catalogs": {"map": {"redhat-operators": "mine"}}}));
    for (config, facts, expected, warning) in [
        (map.clone(), vec![catalog("mine", "r.example/i:1"), red_hat_catalog(22)], "mine", ""),
        (none.clone(), vec![own, disabled(), red_hat_catalog(22)], "redhat-operators", ""),
        (json!({"mirror": null}), vec![stock_catalog(), red_hat_catalog(22)], "redhat-operators", ""),
        (none.clone(), vec![stock_catalog()], "redhat-operators", "not mirrored"),
        (none.clone(), vec![stock_catalog(), red_hat_catalog(22)], RED_HAT, ""),
        (none.clone(), [21, 22, 23].map(red_hat_catalog).into(), RED_HAT, ""),
        (none.clone(), [20, 21, 23].map(red_hat_catalog).into(), "cs-redhat-operator-index-v4-21", "cluster runs 4.22"),
        (none.clone(), vec![red_hat_catalog(22), preferred], "zz", ""),
        (none.clone(), vec![in_state(red_hat_catalog(22), "CONNECTING"), red_hat_catalog(21)], RED_HAT, "not READY"),
    ] {
        let (stored, warnings) = catalog_of(config, &facts, "redhat-operators").unwrap();
        assert_eq!((stored.as_str(), warnings.is_empty()), (expected, warning.is_empty()), "{warnings}");
        assert_has(warnings, &[warning]);
    }
    assert_has(catalog_of(map, &[red_hat_catalog(22)], "redhat-operators").unwrap_err(), &["mine", "does not exist"]);
    assert!(catalog_of(none.clone(), &[stock_catalog(), disabled()], "redhat-operators").is_err());
    let rejection = catalog_of(none.clone(), &[red_hat_catalog(22)], "community-operators").unwrap_err();
    assert_has(rejection, &["community-operators", RED_HAT, "catalogs.map", "community-operator-index"]);
    assert_has(catalog_of(none, &[red_hat_catalog(21)], RED_HAT).unwrap().1, &["does not exist", "v4-21"]);
}
