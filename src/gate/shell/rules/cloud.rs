//! Clients of clouds and clusters, whose listings and descriptions are reads.

use super::queries::{ACTS, query};
use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;

pub const RULES: &[Rule] = &[
    rule(
        "aws",
        ACTS,
        Check::With(aws),
        &[
            ("aws --region a ec2 describe-vpcs", "read"),
            ("aws s3 ls", "read"),
            ("aws s3api get-object --key a b", "opaque"),
            ("aws s3 rm list-a", "opaque"),
        ],
    ),
    rule(
        "gcloud az doctl",
        ACTS,
        Check::With(group_then_verb),
        &[
            ("gcloud run services describe a --region b", "read"),
            ("az group list", "read"),
            ("gcloud compute instances delete list", "opaque"),
        ],
    ),
    rule(
        "gsutil",
        ACTS,
        query("ls,cat,du,stat,version", "", ""),
        &[("gsutil ls gs://a", "read"), ("gsutil rm gs://a", "opaque")],
    ),
    rule(
        "minikube kind k3d colima limactl multipass",
        ACTS,
        query("status,version,list,ip,get clusters,get nodes,cluster list,profile list", "", ""),
        &[("kind get clusters", "read"), ("kind delete cluster", "opaque")],
    ),
    rule(
        "fly flyctl heroku railway",
        ACTS,
        query(
            "status,logs,whoami,version $,auth whoami,apps list,secrets list,machine list,apps $,ps $,\
             releases $",
            "",
            "",
        ),
        &[("fly status", "read"), ("fly deploy", "opaque")],
    ),
    rule(
        "netlify wrangler firebase supabase",
        ACTS,
        query(
            "whoami,status,projects list,projects:list,sites:list,deployments list,\
             functions list,migration list,secret list,secrets list",
            "",
            "",
        ),
        &[("wrangler whoami", "read"), ("wrangler deploy", "opaque")],
    ),
    rule(
        "vercel",
        ACTS,
        query("whoami,ls,list,inspect,logs,env ls,project ls,domains ls", "", ""),
        &[("vercel env ls", "read"), ("vercel status", "opaque")],
    ),
];

/// Other `get-` operations may save what they get, or make credentials.
const AWS_GETS: &str = "get-caller-identity get-function get-function-configuration get-log-events filter-log-events \
    get-role get-user get-policy get-item get-bucket-policy get-bucket-location get-distribution head-object head-bucket";

const GROUPS: &str = "account accounts aks acr app apps artifacts auth billing buckets builds clusters compute config \
    configurations container databases deployment disks droplet firewall-rules functionapp functions group iam images \
    instances jobs keyvault kubernetes logging network networks projects pubsub regions repositories resource revisions \
    scheduler secrets service-accounts services sql storage subscriptions topics versions vm vnet webapp zones";

fn aws(call: &Call) -> Effect {
    let valued = "--region --profile --output --query";
    let (global, rest) = Args::leading(call.words, valued);
    let [service, operation, ..] = rest else { return call.opaque() };
    let reads = match (service.exact(), operation.exact()) {
        (Some("s3"), Some("ls")) | (Some("logs"), Some("tail")) | (Some("configure"), Some("list")) => true,
        (Some(_), Some(name)) => {
            name.starts_with("describe-") || name.starts_with("list-") || listed(AWS_GETS, name)
        }
        _ => false,
    };
    call.read_if(reads && global.only("--no-cli-pager", valued))
}

/// The verb is the first word that names no group, so a resource called `list` is not taken for it.
fn group_then_verb(call: &Call) -> Effect {
    let words = call.words.iter().map(|word| word.exact().unwrap_or_default());
    // `run` is a product at the start, and a verb anywhere else.
    let mut verbs =
        words.enumerate().filter(|&(at, word)| !(listed(GROUPS, word) || (at == 0 && word == "run")));
    call.read_if(
        verbs.next().is_some_and(|(_, verb)| {
            listed("list ls describe show get-value get-iam-policy read version", verb)
        }),
    )
}
