//! Picks the proxy for a cluster by kubectl's rules, which are those of Go's `httpproxy`.
//!
//! kube makes the connection, but would choose differently: it lets `NO_PROXY` beat `proxy-url`, sends loopback through
//! a proxy, and does not match a domain's subdomains.

use std::env;
use std::net::IpAddr;

use anyhow::{Context, Result, bail, ensure};
use hyper::Uri;
use ipnet::IpNet;
use reqwest::Url;

const HTTPS_PORT: u16 = 443;
const SOCKS_PORT: u16 = 1080;

/// `configured` is the kubeconfig's `proxy-url`, which beats the environment.
pub fn choose(configured: Option<&str>, server: &Uri) -> Result<Option<Uri>> {
    if let Some(url) = configured.filter(|url| !url.is_empty()) {
        return parse(url).map(Some).context("the kubeconfig's proxy-url");
    }
    let Some(url) = variable(["HTTPS_PROXY", "https_proxy"]) else { return Ok(None) };
    let exemptions = variable(["NO_PROXY", "no_proxy"]).unwrap_or_default();
    if server.scheme_str() != Some("https") || is_exempt(server, &exemptions) {
        return Ok(None);
    }
    parse(&url).map(Some).context("HTTPS_PROXY")
}

fn variable(spellings: [&str; 2]) -> Option<String> {
    spellings.into_iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

/// No error quotes the URL, since it may hold a password.
fn parse(text: &str) -> Result<Uri> {
    let text = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let mut url = Url::parse(&text).context("it is no URL; write one such as http://proxy.example:3128")?;
    match url.scheme() {
        "http" | "https" => {}
        "socks5" | "socks5h" => {
            // kube would leave the login out, and the proxy's refusal would not say so.
            ensure!(url.username().is_empty(), "a SOCKS proxy cannot be logged in to; use an HTTP proxy, or no login");
            url.set_port(url.port().or(Some(SOCKS_PORT))).ok().context("it has no host; add one")?;
        }
        _ => bail!("its scheme is unknown; use http, https or socks5"),
    }
    Ok(url.as_str().parse()?)
}

/// Whether `server` is loopback, or in the list `no_proxy`.
fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase();
    let port = server.port_u16().unwrap_or(HTTPS_PORT);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    is_loopback || no_proxy.to_ascii_lowercase().split(',').any(|entry| covers(entry.trim(), &host, port))
}

/// An entry is `*`, a network, or an address or domain with an optional port.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    // An entry with another port keeps it, and so matches no host. The end of a bare IPv6 address is no port.
    let name = match entry.parse::<IpAddr>() {
        Ok(_) => entry,
        Err(_) => entry.strip_suffix(&format!(":{port}")).unwrap_or(entry).trim_matches(['[', ']']),
    };
    if let Ok(address) = host.parse::<IpAddr>() {
        return name.parse() == Ok(address) || name.parse().is_ok_and(|network: IpNet| network.contains(&address));
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(parent) => host.ends_with(&format!(".{parent}")),
        None => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
    }
}

#[test]
fn no_proxy_is_read_by_the_rules_of_go() {
    for (server, exempting, not_exempting) in [
        (
            "https://api.Prod.example:6443",
            &["*", "a, *", "example", ".example", "*.prod.example", "API.prod.example", ",a,,prod.example:6443,"][..],
            &["", ",", "ample", ".api.prod.example", "prod.example:443", "10.0.0.0/8"][..],
        ),
        ("https://prod.example", &["prod.example:443"], &[".prod.example", "prod.example:6443"]),
        ("https://10.1.2.3:6443", &["*", "10.1.2.3", "10.1.2.3:6443", "10.0.0.0/8"], &["2.3", "10.1.2.3:1", "::/0"]),
        ("https://[fd00::6443]:6443", &["fd00::6443", "[fd00:0::6443]:6443", "fd00::/8"], &["[fd00::6443]:443"]),
        ("https://localhost:6443", &[""], &[]),
        ("https://127.0.0.2:6443", &[""], &[]),
        ("https://[::1]:6443", &[""], &[]),
    ] {
        let server = Uri::from_static(server);
        for list in exempting.iter() {
            assert!(is_exempt(&server, list), "{server} in {list:?}");
        }
        for list in not_exempting.iter() {
            assert!(!is_exempt(&server, list), "{server} in {list:?}");
        }
    }
}

#[test]
fn a_proxy_may_lack_its_scheme_or_port() {
    assert_eq!(parse("proxy.example:3128").unwrap(), "http://proxy.example:3128/");
    assert_eq!(parse("socks5://proxy.example").unwrap().port_u16(), Some(SOCKS_PORT));
}
