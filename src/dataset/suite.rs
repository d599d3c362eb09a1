//! The standard suite: the datasets that a benchmark uses when the user names none.

/// One dataset of the standard suite. Each is sized so that the `textbook` engine needs about 0.1 s for it.
#[derive(Clone, Copy, Debug)]
pub struct Standard {
    pub family: &'static str,
    pub seed: u64,
    pub cases: u64,
}

pub static SUITE: &[Standard] = &[
    Standard { family: "queen-open", seed: 1, cases: 12 },
    Standard { family: "queen-30", seed: 1, cases: 3 },
    Standard { family: "queen-labyrinth", seed: 1, cases: 10 },
    Standard { family: "queen-small", seed: 1, cases: 20_000 },
    Standard { family: "maze-random", seed: 1, cases: 1200 },
    Standard { family: "maze-vault", seed: 1, cases: 60 },
    Standard { family: "maze-chain", seed: 1, cases: 2500 },
    Standard { family: "maze-small", seed: 1, cases: 20_000 },
];

#[cfg(test)]
mod tests {
    use std::io;

    use xxhash_rust::xxh3::xxh3_64;

    use super::*;
    use crate::batch::{self, Options, Sink};
    use crate::dataset::{Packing, write};
    use crate::input::Source;
    use crate::solve::format::{FormatSettings, Printer};

    fn manifest_row(standard: &Standard) -> anyhow::Result<String> {
        let mut data = Vec::new();
        let mut answers = Vec::new();
        let generator = crate::Generator::new(standard.family, standard.seed)?;
        write(&generator, 0..standard.cases, true, Packing::Plain, &mut data, &mut |_| {})?;
        let bytes = data.len();
        let data_hash = xxh3_64(&data);
        let mut printer = Printer::new(&mut answers, &FormatSettings::PLAIN, std::iter::empty());
        batch::run(vec![Source::reader("suite", io::Cursor::new(data))], &Options::default(), &mut printer)?;
        printer.flush()?;
        let Standard { family, seed, cases } = standard;
        Ok(format!("{family},{seed},{cases},{bytes},{data_hash:016x},{:016x}\n", xxh3_64(&answers)))
    }

    #[test]
    fn the_manifest_describes_the_suite() -> anyhow::Result<()> {
        let rows: String = SUITE.iter().map(manifest_row).collect::<Result<_, _>>()?;
        let manifest = format!("family,seed,cases,bytes,data_xxh3,answers_xxh3\n{rows}");
        assert_eq!(manifest, include_str!("../../datasets/manifest.csv"));
        Ok(())
    }
}
