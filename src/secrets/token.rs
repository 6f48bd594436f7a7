//! Secrets that their shape alone gives away.

use super::{Found, leading, value};

/// What may follow a prefix, besides ASCII letters and digits.
const PLAIN: &[u8] = b"";
const URL_SAFE: &[u8] = b"-_";
const DOTTED: &[u8] = b"-_.";
const PATH: &[u8] = b"-_/";
const BASE64: &[u8] = b"+/=";

/// Prefixes, the alphabet after them, the least length after them, and the kind.
type Shape = (&'static [&'static str], &'static [u8], usize, &'static str);

const SHAPES: &[Shape] = &[
    (&["sk-ant-"], URL_SAFE, 16, "Anthropic key"),
    (&["sk-or-"], URL_SAFE, 20, "OpenRouter key"),
    (&["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-"], URL_SAFE, 20, "OpenAI key"),
    (&["AKIA", "ASIA", "ABIA", "ACCA"], PLAIN, 16, "AWS key id"),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], b"_", 20, "GitHub token"),
    (&["glpat-", "glrt-", "gldt-", "glptt-", "glcbt-"], DOTTED, 20, "GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-"], URL_SAFE, 10, "Slack token"),
    (
        &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"],
        PATH,
        16,
        "Slack webhook",
    ),
    (&["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], PATH, 30, "Discord webhook"),
    (&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], PLAIN, 16, "Stripe key"),
    (&["AIza"], URL_SAFE, 30, "Google key"),
    (&["ya29.", "GOCSPX-"], DOTTED, 20, "Google token"),
    (&["npm_"], PLAIN, 30, "npm token"),
    (&["pypi-"], URL_SAFE, 32, "PyPI token"),
    (&["hf_"], PLAIN, 30, "Hugging Face token"),
    (&["SG."], DOTTED, 40, "SendGrid key"),
    (&["gsk_"], PLAIN, 40, "Groq key"),
    (&["xai-"], PLAIN, 40, "xAI key"),
    (&["pplx-"], PLAIN, 40, "Perplexity key"),
    (&["r8_"], PLAIN, 30, "Replicate token"),
    (&["dop_v1_", "doo_v1_", "dor_v1_"], PLAIN, 40, "DigitalOcean token"),
    (&["dckr_pat_"], URL_SAFE, 20, "Docker token"),
    (&["shpat_", "shpss_", "shpca_"], PLAIN, 30, "Shopify token"),
    (&["lin_api_"], PLAIN, 30, "Linear key"),
    (&["ntn_"], PLAIN, 40, "Notion token"),
    (&["sbp_", "sb_secret_"], URL_SAFE, 30, "Supabase key"),
    (&["sntrys_", "sntryu_"], b"+/=_", 40, "Sentry token"),
    (&["hvs.", "hvb."], URL_SAFE, 24, "Vault token"),
    (&["ATATT3"], b"-_=", 40, "Atlassian token"),
    (&["AGE-SECRET-KEY-1"], PLAIN, 40, "private key"),
    // `-----BEGIN RSA PRIVATE` and `-----BEGIN PRIVATE` in base64, as Kubernetes stores them.
    (&["LS0tLS1CRUdJTiBSU0EgUFJJVkFU", "LS0tLS1CRUdJTiBQUklWQVRF"], BASE64, 20, "private key"),
];

/// For each first byte, a bit for each second byte that some prefix has. Most words stop here.
const OPENINGS: [u128; 128] = {
    let mut openings = [0; 128];
    let mut shape = 0;
    while shape < SHAPES.len() {
        let mut prefix = 0;
        while prefix < SHAPES[shape].0.len() {
            let bytes = SHAPES[shape].0[prefix].as_bytes();
            openings[bytes[0] as usize] |= 1 << bytes[1];
            prefix += 1;
        }
        shape += 1;
    }
    openings
};

pub(super) fn find(text: &str, at: usize) -> Option<Found> {
    let rest = &text[at..];
    if rest.starts_with("eyJ") {
        return web_token(rest).map(|length| (at..at + length, "JWT"));
    }
    let &[first @ 0..128, second @ 0..128, ..] = rest.as_bytes() else { return None };
    if OPENINGS[usize::from(first)] >> second & 1 == 0 {
        return None;
    }
    SHAPES.iter().find_map(|&(prefixes, alphabet, least, kind)| {
        let prefix = prefixes.iter().find(|prefix| rest.starts_with(**prefix))?;
        let body = |most| run(&rest[prefix.len()..], most, alphabet);
        let sample = body(96);
        let fits = sample.len() >= least
            && match kind {
                "AWS key id" => sample.len() == least && !sample.contains(char::is_lowercase),
                "Slack token" | "Slack webhook" => sample.contains(|c: char| c.is_ascii_digit()),
                "Anthropic key" | "GitLab token" if sample.contains(|c: char| c.is_ascii_digit()) => true,

                // `sk-learn-pipeline-for-2-models` is a name: a key has a long unbroken stretch.
                _ => {
                    sample.split(['-', '_', '.', '/']).any(|part| part.len() >= 16 || value::is_jumbled(part))
                }
            }
            && !value::is_filler(sample);
        fits.then(|| (at..at + prefix.len() + body(usize::MAX).len(), kind))
    })
}

/// An AWS secret has no prefix, so this is asked only soon after a mention of AWS.
pub(super) fn aws_secret(text: &str, at: usize) -> Option<Found> {
    let key = run(&text[at..], 41, b"+/");
    let has_many = |class: fn(&u8) -> bool| key.bytes().filter(class).count() >= 9;
    (key.len() == 40 && has_many(u8::is_ascii_uppercase) && has_many(u8::is_ascii_lowercase))
        .then_some((at..at + key.len(), "AWS secret"))
}

fn run<'a>(text: &'a str, most: usize, alphabet: &[u8]) -> &'a str {
    leading(text, most, |byte| byte.is_ascii_alphanumeric() || alphabet.contains(&byte)).trim_end_matches('.')
}

/// A JSON header in base64, then a dot. A header too long to look past is taken for one.
fn web_token(text: &str) -> Option<usize> {
    const LONG_HEADER: usize = 256;
    let header = run(text, LONG_HEADER, URL_SAFE).len();
    let has_payload = || text[header..].strip_prefix('.').is_some_and(|rest| run(rest, 3, DOTTED).len() == 3);
    (header == LONG_HEADER || header >= 10 && has_payload()).then(|| run(text, usize::MAX, DOTTED).len())
}
