use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn noise(length: usize) -> String {
    "a1B2c3D4e5F6g7H8".chars().cycle().take(length).collect()
}

fn pem(edge: &str) -> String {
    format!("-----{edge} RSA PRIVATE {}-----", "KEY")
}

/// `@@` marks where the secret goes.
#[track_caller]
fn assert_redacts(template: &str, secret: &str) {
    let clean = template.replace("@@", REDACTED);
    assert_eq!(redact(&template.replace("@@", secret)).0, clean);
    assert_eq!(redact(&clean), (clean.as_str().into(), vec![]));
}

#[test]
fn provider_tokens_are_found_in_any_surroundings() {
    for (secret, kind) in [
        (format!("sk-ant-api03-{}", noise(90)), "Anthropic key"),
        (format!("sk-proj-{}", noise(150)), "OpenAI key"),
        (format!("sk-{}", noise(48)), "OpenAI key"),
        (format!("AKIA{}", noise(16).to_uppercase()), "AWS key id"),
        (format!("ghp_{}", "a".repeat(36)), "GitHub token"),
        (format!("github_pat_{}_{}", noise(22), noise(59)), "GitHub token"),
        (format!("glpat-{}", noise(20)), "GitLab token"),
        (format!("xoxb-{}-{}", 1234567890, noise(24)), "Slack token"),
        (format!("hooks.slack.com/services/T01/B02/{}", noise(24)), "Slack webhook"),
        (format!("sk_live_{}", noise(24)), "Stripe key"),
        (format!("AIza{}", noise(35)), "Google key"),
        (format!("npm_{}", noise(36)), "npm token"),
        (format!("pypi-{}", noise(80)), "PyPI token"),
        (format!("hf_{}", noise(34)), "Hugging Face token"),
        (format!("SG.{}.{}", noise(22), noise(43)), "SendGrid key"),
        (format!("eyJ{}.eyJ{}.{}", noise(20), noise(300), noise(43)), "JWT"),
    ] {
        for template in
            ["@@", "Use @@.", "(`@@`)", "密钥@@是", "a\\n@@\\n", "\x1b[31m@@\x1b[0m", "TOKEN=@@ make"]
        {
            assert_redacts(template, &secret);
            assert_eq!(redact(&template.replace("@@", &secret)).1, [kind]);
        }
    }
}

#[test]
fn passwords_go_and_their_surroundings_stay() {
    for template in [
        "DB_PASSWORD=@@ make",
        "export PGPASSWORD='@@'",
        "SMTP_PASS=@@",
        "DB_PASSWORD_PROD=@@",
        "db:\r\n  password: @@\r\n  port: 1",
        r#"{"password": "@@", "user": "a"}"#,
        r#"{\"password\":\"@@\"}"#,
        "spring.datasource.password=@@",
        "**Password:** @@",
        "Server=x;Password=@@;User Id=y",
        "tool --password @@ --fast",
        "tool --db-password=@@",
        "curl -s \\\n -u admin:@@ localhost",
        "mysql -uroot -p@@ shop",
        "sshpass -p @@ ssh -p 2222 host",
        "postgres://app:@@@db.test:5432/shop",
        "redis://:@@@localhost",
    ] {
        for secret in ["hunter2", "swordfish", "p@ss/w0rd!", "Größe123"] {
            if !(template.contains("://") && secret.contains('@')) {
                assert_redacts(template, secret);
            }
        }
    }
    assert_redacts("postgres://app:@@@db.test/shop", "p@ss");
    assert_redacts("postgres://app:@@@db.test/shop", "pa/ss");
    assert_redacts("password = \"@@\" # four words", "correct horse \\\" staple");
    assert_redacts("The password is @@, sadly", "hunter2");
}

#[test]
fn tokens_are_known_by_their_name_or_header() {
    for template in [
        "aws_secret_access_key = @@",
        "AWS_SECRET_ACCESS_KEY=@@",
        "the API key: @@ works",
        "{ apiKey: '@@' }",
        "https://a.test/?access_token=@@&page=2",
        "//registry.test/:_authToken=@@",
        "-H 'X-Api-Key: @@'",
        "-H \"Authorization: Bearer @@\"",
        "Authorization: token @@",
        "send Bearer @@.",
        "ENV API_TOKEN @@",
        "MAILGUN_KEY=@@",
    ] {
        for secret in [noise(40), format!("/{}+{}", noise(20), noise(18)), "0123456789abcdef".repeat(2)] {
            assert_redacts(template, &secret);
        }
    }
    assert_redacts("Basic @@", &["dXNlcjpw", "YXNzMQ=="].concat());
}

#[test]
fn a_setting_is_a_secret_even_when_it_reads_like_code_or_words() {
    for secret in ["Hello.World", "SUPER_SECRET_VALUE", "Your-Mom-42"] {
        assert_redacts("DB_PASSWORD=@@", secret);
    }
    assert_redacts("db_password=@@", "my_secret_password");
    assert_redacts("password=\"@@\"", "{x9!kQ2");
    for template in ["api_key: @@", "secret: @@", "{\"token\": \"@@\"}", "<password>@@</password>", "pwd=@@"]
    {
        assert_redacts(template, "plainletters");
    }
    assert_redacts("[![a](b.svg?token=@@)](c)", &noise(10));
}

#[test]
fn an_aws_secret_is_found_beside_its_id() {
    let pair = format!("AKIA{},{}/{}", noise(16).to_uppercase(), noise(20), noise(19));
    assert_eq!(redact(&pair), ("[redacted],[redacted]".into(), vec!["AWS key id", "AWS secret"]));
}

#[test]
fn private_keys_go_whole_or_cut_off() {
    let (begin, end, line) = (pem("BEGIN"), pem("END"), noise(64));
    for newline in ["\n", "\r\n", "\\n", "\n    "] {
        assert_redacts("a \"@@\" b", &[&begin, &line, &line, "ab==", &end].join(newline));
        assert_redacts("@@\nThen deploy it.", &[&begin, &line, &line, "a1B"].join(newline));
        assert_redacts("Cut: @@\nNext", &[&line, &line, "ab==", &end].join(newline));
    }
    assert_redacts("@@\nDone", &[&begin, "Proc-Type: 4,ENCRYPTED", "", &line].join("\n"));
}

#[test]
fn ordinary_text_is_left_alone() {
    let markers = format!("It starts with {} and ends with {}", pem("BEGIN"), pem("END"));
    for text in [
        markers.as_str(),
        "token: refresh it before expiry",
        "max_tokens=4096, max_token=100000, eos_token=\"</s>\"",
        "password: must be hashed with argon2id",
        "password: argon2id",
        "fn new(csrf_token: &CsrfToken) { access_token = json!(x); type Token = oauth2::Token; }",
        "Bearer resource_metadata=\"/metadata\", login <user> <password> or <password>here",
        "access_token: short-lived",
        "self.passwd = passwd\ndef f(pwd=None): ask('Password: ', stream); eq_token: Token![=],",
        "aws deploy of 3f786850e387550fdab836ed7e6dc881de23001b",
        "Password: required",
        "Fix the forgotten password: email",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b, key: 3f786850e387550fdab836ed7e6dc881de23001b",
        "idempotency_key=123e4567-e89b-12d3-a456-426614174000",
        "PWD=/home/a/project2 TOKEN_FILE=/run/x1 PASSWORD=/run/secrets/db",
        "API_KEY=$OPENAI_API_KEY TOKEN=${TOKEN} PASSWORD=$(cat f) SECRET=%SECRET%",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "API_KEY=<your key> API_KEY=your-api-key-here PASSWORD=**** TOKEN=... SECRET=",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx sk-ant-api03-... sk-learn-pipeline-for-2-models",
        "let token = lexer.next_token(); password: Option<String>, password = os.environ[\"X\"]",
        "connect(password=db_password, token=self.token) if password == other",
        "Add a --password flag; --token is optional; docker login --password-stdin",
        "Use Bearer authentication, Basic authentication or Authorization: Bearer <token>",
        "http://localhost:3000/@scope/x ssh://git@host.test:22/a postgres://u:${PW}@h",
        "docker run -u 1000:1000 -p 80:80 mysql; mysql -p shop",
        "src/auth/token.rs:120:5 auth::token::Token2 secret: src/v2/keys.rs",
        "tests pass: 120/120, the token is 256-bit, primary key: user_id",
    ] {
        assert_eq!(redact(text), (text.into(), vec![]));
    }
}

#[test]
fn long_runs_of_near_misses_finish() {
    for piece in ["sk-", "eyJ-", "a://b:", "token=$", "password:", "Bearer ", &pem("BEGIN"), &pem("END")] {
        let text = piece.repeat(40_000 / piece.len()) + "\nPASSWORD=" + "hunter2";
        assert!(redact(&text).0.ends_with("\nPASSWORD=[redacted]"), "{piece}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn redacting_twice_equals_once(pieces in prop::collection::vec(prop::sample::select(vec![
        "password", "TOKEN", "=", ": ", " ", "\n", "\"", "'", "\\", "é", "密", "://", ":", "@", "--", "curl -u ",
        "mysql -p", "Bearer ", "ghp_", "eyJ", ".", "a1B2c3D4e5F6g7H8a1B2c3D4", "hunter2", "$", "&", ")",
        concat!("-----BEGIN PRIVATE", " KEY-----"), concat!("-----END PRIVATE", " KEY-----"),
    ]), 0..14)) {
        let text = pieces.concat();
        let once = redact(&text).0;
        prop_assert_eq!(&redact(&once).0, &once);
    }
}
