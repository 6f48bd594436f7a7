//! Ranked search with no index: one pass over the documents counts the query's terms for BM25.

mod query;
mod terms;
#[cfg(test)]
mod tests;

pub use query::Query;

use crate::text;

/// BM25's usual constants: how fast repeats stop counting, and how much length matters.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub index: usize,
    pub score: f32,
}

/// The documents that share a term with the query, best first. Of equals, the later comes first.
pub fn rank(query: &Query, documents: &[&str]) -> Vec<Hit> {
    score(query, documents).into_iter().map(|(hit, _)| hit).collect()
}

/// The few documents worth showing unasked. Each shares something distinctive with the query, and
/// scores not far below the best.
pub fn relevant(query: &Query, documents: &[&str], most: usize) -> Vec<usize> {
    let mut hits = score(query, documents);
    hits.retain(|&(_, evidence)| evidence >= 1.0);
    let floor = hits.first().map_or(0.0, |(best, _)| best.score * 0.3);
    hits.iter().take_while(|(hit, _)| hit.score >= floor).take(most).map(|(hit, _)| hit.index).collect()
}

/// Each hit with the evidence that it is about the same thing as the query.
fn score(query: &Query, documents: &[&str]) -> Vec<(Hit, f32)> {
    let mut shared = Vec::new();
    let mut counts = vec![0.0_f32; query.terms.len()];
    let mut holders = vec![0_usize; query.terms.len()];
    for (index, document) in documents.iter().enumerate() {
        let first = shared.len();
        query.matches(document, |term, _| {
            if counts[term] == 0.0 {
                shared.push((index, term, 0.0));
                holders[term] += 1;
            }
            counts[term] += 1.0;
        });
        for (_, term, count) in &mut shared[first..] {
            *count = std::mem::take(&mut counts[*term]);
        }
    }

    let total = documents.len() as f32;
    let mean_length = documents.iter().map(|document| document.len()).sum::<usize>() as f32 / total;
    let rarity: Vec<f32> = holders.iter().map(|&held| ((total + 1.0) / (held as f32 + 0.5)).ln()).collect();
    // A word that runs through the whole collection is as common here as "fix" is anywhere.
    let widespread = (documents.len() / 4).max(12);
    let judge = |terms: &[(usize, usize, f32)]| {
        let index = terms[0].0;
        let damping =
            SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * documents[index].len() as f32 / mean_length);
        let (mut score, mut evidence) = (0.0, 0.0);
        for &(_, at, count) in terms {
            let term = &query.terms[at];
            score += term.weight * rarity[at] * count * (SATURATION + 1.0) / (count + damping);
            evidence += term.evidence * if holders[at] > widespread { 0.5 } else { 1.0 };
        }
        (Hit { index, score }, evidence)
    };
    let mut hits: Vec<_> = shared.chunk_by(|a, b| a.0 == b.0).map(judge).collect();
    hits.sort_unstable_by(|(a, _), (b, _)| b.score.total_cmp(&a.score).then(b.index.cmp(&a.index)));
    hits
}

/// One line of at most `bytes`, from where the document matches the query best.
pub fn excerpt(query: &Query, document: &str, bytes: usize) -> String {
    let line = text::one_line(document);
    if line.len() <= bytes {
        return line;
    }
    if bytes < 2 * '…'.len_utf8() {
        return line[..line.floor_char_boundary(bytes)].into();
    }
    let at = densest(query, &line, bytes / 2);
    let from = line.ceil_char_boundary(at.saturating_sub(bytes / 5).min(line.len() - bytes + '…'.len_utf8()));
    if from == 0 {
        return text::clip(&line, bytes).into();
    }
    let from = line[from..at.max(from)].find(' ').map_or(from, |space| from + space + 1);
    text::clip(&format!("…{}", &line[from..]), bytes).into()
}

/// Where the stretch with the weightiest set of different terms starts.
fn densest(query: &Query, text: &str, span: usize) -> usize {
    let mut matches = Vec::new();
    query.matches(text, |term, at| matches.push((at, term)));
    matches.sort_unstable();
    let mut inside = vec![0_usize; query.terms.len()];
    let (mut first, mut weight, mut best) = (0, 0.0, (0.0, 0));
    for &(at, term) in &matches {
        inside[term] += 1;
        weight += if inside[term] == 1 { query.terms[term].weight } else { 0.0 };
        while at - matches[first].0 > span {
            let left = matches[first].1;
            inside[left] -= 1;
            weight -= if inside[left] == 0 { query.terms[left].weight } else { 0.0 };
            first += 1;
        }
        if weight > best.0 {
            best = (weight, matches[first].0);
        }
    }
    best.1
}

/// Equal but for case, spacing and end punctuation.
pub fn same_text(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let words = text
            .trim_end_matches(|c: char| c.is_whitespace() || ".!?,;:…。！？।".contains(c))
            .split_whitespace();
        words
            .flat_map(|word| word.chars().chain([' ']))
            .flat_map(char::to_lowercase)
            .flat_map(char::to_uppercase)
    }
    letters(a).eq(letters(b))
}
