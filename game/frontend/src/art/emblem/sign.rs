//! The motifs that charms, badges and temperaments share.

use gloam_engine::Colour;
use gloam_rules::taming::{Element, Stat};

use crate::art::palette::{INK, PARCHMENT};
use crate::art::sketch::{Gradient, Sketch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Ring,
    Flame,
    Drop,
    Leaf,
    Moon,
    Sun,
    Heart,
    Fang,
    Shell,
    Wing,
    Rune,
    Bolt,
    Clover,
    Book,
    Coal,
    Briar,
    Halo,
    Wave,
    Tree,
    Horns,
    Prism,
    Eye,
}

impl Sign {
    pub fn of_element(element: Element) -> Self {
        match element {
            Element::Neutral => Self::Ring,
            Element::Fire => Self::Flame,
            Element::Water => Self::Drop,
            Element::Nature => Self::Leaf,
            Element::Dark => Self::Moon,
            Element::Light => Self::Sun,
        }
    }

    pub fn of_stat(stat: Stat) -> Self {
        match stat {
            Stat::Health => Self::Heart,
            Stat::Strength => Self::Fang,
            Stat::Defence => Self::Shell,
            Stat::Speed => Self::Wing,
            Stat::Power => Self::Rune,
            Stat::Energy => Self::Bolt,
            Stat::Luck => Self::Clover,
        }
    }

    pub fn colour(self) -> Colour {
        Colour::hex(match self {
            Self::Ring => 0xcfc0ab,
            Self::Flame | Self::Coal => 0xff864a,
            Self::Drop | Self::Wave => 0x6cb8ff,
            Self::Leaf | Self::Briar | Self::Tree | Self::Clover => 0x7be07b,
            Self::Moon | Self::Rune | Self::Eye => 0xbd8cff,
            Self::Sun | Self::Halo | Self::Bolt => 0xffe070,
            Self::Heart => 0xff5d78,
            Self::Fang | Self::Horns => 0xf5d9b0,
            Self::Shell => 0xffb0a0,
            Self::Wing | Self::Prism => 0xa8f0f0,
            Self::Book => 0x5f86e8,
        })
    }

    /// Draws the sign over the whole sketch.
    pub fn draw(self, sketch: &mut Sketch) {
        let colour = self.colour();
        let lit = Gradient(colour.mix(Colour::WHITE, 0.35), colour.shaded(0.75));
        self.draw_outline(sketch, lit);
        sketch.without_ink(|sketch| self.draw_detail(sketch, colour.shaded(0.45)));
    }

    #[rustfmt::skip]
    fn draw_outline(self, sketch: &mut Sketch, lit: Gradient) {
        match self {
            Self::Ring => sketch.ring((50., 50.), (30., 30.), 16., lit),
            Self::Flame => sketch.blob(&[(58., 4.), (58., 4.), (62., 34.), (88., 56.), (76., 94.), (24., 94.), (12., 58.), (26., 28.), (26., 28.), (36., 46.), (36., 46.), (38., 20.)], lit),
            Self::Drop => sketch.blob(&[(50., 4.), (50., 4.), (90., 60.), (72., 94.), (28., 94.), (10., 60.)], lit),
            Self::Leaf => sketch.leaf([(14., 88.), (46., 46.), (88., 10.)], 54., lit),
            Self::Moon => sketch.blob(&[(66., 8.), (66., 8.), (16., 12.), (4., 66.), (50., 104.), (90., 70.), (90., 70.), (48., 72.), (36., 32.)], lit),
            Self::Sun => sketch.star((50., 50.), 10, (46., 29.), lit),
            Self::Heart => sketch.blob(&[(50., 30.), (50., 30.), (68., 4.), (102., 22.), (84., 62.), (50., 92.), (50., 92.), (16., 62.), (-2., 22.), (32., 4.)], lit),
            Self::Fang => sketch.blob(&[(22., 8.), (74., 6.), (82., 56.), (28., 96.), (28., 96.), (42., 54.)], lit),
            Self::Shell => {
                sketch.polygon(&[(32., 90.), (38., 66.), (62., 66.), (68., 90.)], lit);
                sketch.blob(&[(50., 84.), (50., 84.), (0., 48.), (22., 10.), (78., 10.), (100., 48.)], lit);
            }
            Self::Wing => {
                for (bend, tip) in [((46., 84.), (74., 76.)), ((48., 56.), (90., 46.)), ((38., 30.), (92., 10.))] {
                    sketch.leaf([(12., 78.), bend, tip], 26., lit);
                }
            }
            Self::Rune => sketch.polygon(&[(30., 10.), (68., 6.), (82., 30.), (76., 90.), (26., 92.), (18., 40.)], lit),
            Self::Bolt => sketch.polygon(&[(64., 4.), (18., 56.), (44., 58.), (34., 96.), (84., 40.), (56., 38.)], lit),
            Self::Clover => {
                sketch.curve([(50., 50.), (48., 80.), (62., 94.)], 7., lit);
                for centre in [(31., 27.), (69., 27.), (29., 62.), (71., 62.)] {
                    sketch.dot(centre, 19., lit);
                }
            }
            Self::Book => {
                sketch.polygon(&[(20., 20.), (84., 20.), (84., 90.), (20., 90.)], PARCHMENT);
                sketch.polygon(&[(16., 10.), (80., 10.), (80., 78.), (16., 78.)], lit);
            }
            Self::Coal => {
                let soot = Gradient(Colour::hex(0x7a6470), Colour::hex(0x40303c));
                sketch.polygon(&[(34., 14.), (72., 18.), (92., 52.), (72., 88.), (26., 86.), (8., 46.)], soot);
            }
            Self::Briar => {
                sketch.ring((50., 52.), (29., 29.), 13., lit);
                for (root, tip) in [((74., 34.), (94., 20.)), ((76., 68.), (92., 86.)), ((26., 70.), (8., 86.)), ((26., 34.), (6., 22.)), ((50., 80.), (48., 98.))] {
                    sketch.leaf([root, root, tip], 16., lit);
                }
            }
            Self::Halo => {
                sketch.ring((50., 34.), (38., 19.), 11., lit);
                sketch.star((50., 78.), 4, (18., 6.), Colour::WHITE);
            }
            Self::Wave => sketch.blob(&[(6., 84.), (6., 84.), (16., 30.), (58., 2.), (88., 36.), (88., 36.), (56., 30.), (52., 68.), (94., 66.), (94., 66.), (86., 84.), (86., 84.)], lit),
            Self::Tree => {
                sketch.polygon(&[(43., 50.), (57., 50.), (58., 80.), (72., 92.), (28., 92.), (42., 80.)], Colour::hex(0xc09060));
                sketch.blob(&[(50., -2.), (80., 18.), (100., 58.), (50., 66.), (0., 58.), (20., 18.)], lit);
            }
            Self::Horns => {
                sketch.leaf([(38., 54.), (2., 44.), (18., 4.)], 18., lit);
                sketch.leaf([(62., 54.), (98., 44.), (82., 4.)], 18., lit);
                sketch.polygon(&[(26., 40.), (74., 40.), (74., 64.), (60., 92.), (40., 92.), (26., 64.)], lit);
            }
            Self::Prism => sketch.polygon(&[(28., 16.), (72., 16.), (92., 40.), (50., 92.), (8., 40.)], lit),
            Self::Eye => sketch.leaf([(2., 50.), (50., 50.), (98., 50.)], 58., Gradient(Colour::WHITE, lit.0)),
        }
    }

    #[rustfmt::skip]
    fn draw_detail(self, sketch: &mut Sketch, dark: Colour) {
        let shine = Colour::WHITE.faded(0.8);
        match self {
            Self::Ring | Self::Bolt | Self::Briar | Self::Halo | Self::Wing => {}
            Self::Flame => sketch.blob(&[(52., 46.), (52., 46.), (72., 78.), (50., 94.), (30., 78.)], Colour::hex(0xffeea0)),
            Self::Drop => sketch.curve([(30., 58.), (28., 74.), (42., 80.)], 7., shine),
            Self::Leaf => sketch.line((20., 82.), (66., 32.), 5., dark),
            Self::Moon => sketch.star((74., 38.), 4, (14., 5.), Colour::WHITE),
            Self::Sun => sketch.dot((50., 50.), 18., Colour::WHITE),
            Self::Heart => sketch.curve([(20., 36.), (22., 24.), (33., 25.)], 7., shine),
            Self::Fang => sketch.curve([(31., 26.), (52., 32.), (73., 24.)], 7., Colour::hex(0xb0503c)),
            Self::Shell => {
                for rim in [(20., 36.), (39., 18.), (61., 18.), (80., 36.)] {
                    sketch.line((50., 76.), rim, 4., dark);
                }
            }
            Self::Rune => {
                for (from, to) in [((42., 24.), (42., 76.)), ((42., 24.), (64., 40.)), ((64., 40.), (42., 54.)), ((42., 54.), (62., 74.))] {
                    sketch.line(from, to, 7., Colour::WHITE);
                }
            }
            Self::Clover => sketch.star((50., 45.), 4, (16., 5.), dark),
            Self::Book => {
                sketch.line((26., 13.), (26., 75.), 5., dark);
                sketch.star((54., 44.), 4, (20., 8.), Colour::hex(0xffe070));
            }
            Self::Coal => {
                for tip in [(36., 22.), (84., 52.), (62., 80.), (18., 56.)] {
                    sketch.leaf([(50., 52.), (50., 52.), tip], 15., Gradient(Colour::hex(0xffd060), self.colour()));
                }
            }
            Self::Wave => sketch.curve([(26., 56.), (32., 20.), (66., 22.)], 7., shine),
            Self::Tree => {
                for centre in [(32., 42.), (52., 24.), (68., 44.)] {
                    sketch.dot(centre, 6., dark);
                }
            }
            Self::Horns => {
                sketch.line((34., 54.), (45., 62.), 8., Colour::hex(0xc02038));
                sketch.line((66., 54.), (55., 62.), 8., Colour::hex(0xc02038));
            }
            Self::Prism => sketch.polygon(&[(50., 18.), (68., 40.), (50., 88.), (32., 40.)], shine),
            Self::Eye => {
                sketch.dot((50., 50.), 24., Gradient::shaded(Colour::hex(0x9040f0)));
                sketch.oval((50., 50.), (7., 20.), INK);
            }
        }
    }
}
