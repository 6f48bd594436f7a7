//! Programs that inspect the machine.

use super::queries::{ACTS, query};
use super::{Check, Rule, rule};

pub const RULES: &[Rule] = &[
    rule(
        "lsmem lsns lslocks lsipc ipcs mpstat pidstat pmap pwdx getcap systeminfo system_profiler ioreg \
         fc-list fc-match glxinfo clinfo ping6 tracepath sha3sum xxhsum pdffonts",
        "only prints",
        Check::Reads,
        &[("fc-list : family", "read"), ("fc-cache", "opaque")],
    ),
    rule(
        "hostnamectl timedatectl localectl loginctl resolvectl networkctl",
        ACTS,
        query("$,status,show,list,list-sessions,list-timezones", "", ""),
        &[("timedatectl", "read"), ("timedatectl set-time 1", "opaque")],
    ),
    rule(
        "diskutil zpool zfs",
        ACTS,
        query("list,info,status,get,apfs list", "", "-c"),
        &[("diskutil list", "read"), ("diskutil eraseDisk a", "opaque")],
    ),
    rule(
        "pm2 supervisorctl",
        ACTS,
        query("list,ls,status,show,describe,logs,jlist", "", ""),
        &[("pm2 list", "read"), ("pm2 restart a", "opaque")],
    ),
    rule(
        "ufw tailscale csrutil",
        ACTS,
        query("status,version,ip", "", ""),
        &[("ufw status", "read"), ("ufw disable", "opaque")],
    ),
    rule(
        "scutil pmset networksetup",
        ACTS,
        query("--dns $,--proxy $,--get,-g,-listallhardwareports $,-listallnetworkservices $", "", ""),
        &[("pmset -g batt", "read"), ("pmset sleepnow", "opaque")],
    ),
    rule("ldconfig", ACTS, query("-p $", "", ""), &[("ldconfig -p", "read"), ("ldconfig", "opaque")]),
    rule(
        "arp route ipconfig",
        ACTS,
        query("$,-a $,-an $,-n $,/all $,getifaddr", "", ""),
        &[("arp -a", "read"), ("route add a", "opaque")],
    ),
];
