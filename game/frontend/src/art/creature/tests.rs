//! Tests of the pictures of species.

use gloam_rules::taming::{Content, Crest, Species, Tail};

use super::*;

const SIDE_PX: u32 = 64;

fn silhouette(species: &Species) -> Vec<bool> {
    let image = picture(species, SIDE_PX, Pose::Stand);
    image.pixels.chunks(4).map(|pixel| pixel[3] > 200).collect()
}

/// The share of the two silhouettes' joint area that only one of them covers.
fn difference(first: &[bool], second: &[bool]) -> f32 {
    let count = |test: fn(bool, bool) -> bool| {
        first.iter().zip(second).filter(|&(&a, &b)| test(a, b)).count() as f32
    };
    count(|a, b| a != b) / count(|a, b| a || b)
}

#[test]
fn every_species_has_its_own_outline() {
    let species = Content::built_in().species;
    let outlines: Vec<_> = species.iter().map(silhouette).collect();
    for first in 0..species.len() {
        for second in 0..first {
            let difference = difference(&outlines[first], &outlines[second]);
            let names = (&species[first].name, &species[second].name);
            assert!(difference > 0.2, "{names:?} differ by only {difference}");
        }
    }
}

#[test]
fn a_change_of_colour_alone_does_not_count_as_an_outline() {
    let original = Content::built_in().species.remove(0);
    let mut recoloured = original.clone();
    recoloured.genes.hue_shift_deg = 40;
    assert!(difference(&silhouette(&original), &silhouette(&recoloured)) < 0.01);
}

#[test]
fn every_pose_differs_from_standing_and_stays_inside_the_picture() {
    for species in &Content::built_in().species {
        let poses = [Pose::Stand, Pose::Stride, Pose::Blink];
        let [stand, stride, blink] = poses.map(|pose| picture(species, SIDE_PX, pose));
        assert!(stand != stride && stand != blink, "{} does not move", species.name);
        for image in [stand, stride] {
            let last = SIDE_PX - 1;
            let mut border = (0..SIDE_PX).flat_map(|at| [(at, 0), (at, last), (0, at), (last, at)]);
            assert!(border.all(|(x, y)| image.get(x, y)[3] < 64), "{} is cut off", species.name);
        }
    }
}

#[test]
fn an_evolved_form_is_larger_and_maturity_alone_changes_the_outline() {
    let content = Content::built_in();
    let area = |species| silhouette(species).iter().filter(|&&covered| covered).count();
    for species in &content.species {
        if let Some(earlier) = content.forms_of(&species.key).nth(1) {
            assert!(area(species) > area(earlier), "{} has not grown", species.name);
            assert_eq!(species.genes.maturity, earlier.genes.maturity + 1, "{}", species.name);
        } else if content.evolutions_of(&species.key).next().is_some() {
            let mut grown = species.clone();
            grown.genes.maturity = 1;
            let difference = difference(&silhouette(species), &silhouette(&grown));
            assert!(difference > 0.1, "{} changes by only {difference}", species.name);
        }
    }
}

#[test]
fn a_rare_colouring_differs_in_colour_and_has_white_stars() {
    for species in &Content::built_in().species {
        let [usual, rare] = [false, true].map(|is_rare| MonsterLook::new(species, is_rare));
        let [from, to] = [usual, rare].map(|look| Palette::of(look).colour(Tone::Coat));
        let gaps = [from.red() - to.red(), from.green() - to.green(), from.blue() - to.blue()];
        assert!(gaps.map(f32::abs).iter().sum::<f32>() > 0.4, "{}", species.name);
        let white_pixels = |look| {
            let image = picture(look, SIDE_PX, Pose::Stand);
            image.pixels.chunks(4).filter(|pixel| *pixel == [255; 4]).count()
        };
        assert!(white_pixels(rare) >= white_pixels(usual) + 10, "{}", species.name);
    }
}

/// A host's own content may combine genes in ways that ours does not.
#[test]
fn any_body_takes_any_parts_at_any_size() {
    let content = Content::built_in();
    let donors = content.species.iter().cycle().skip(7);
    for (index, (species, donor)) in content.species.iter().zip(donors).enumerate() {
        let mut mixed = donor.clone();
        mixed.genes.body = species.genes.body;
        mixed.genes.girth_pct = [0, 255][index % 2];
        mixed.genes.eye_count = index as u8;
        mixed.genes.maturity = index as u8 % 4;
        assert!(silhouette(&mixed).iter().filter(|&&covered| covered).count() > 100);
        mixed.genes.crest = Crest::None;
        mixed.genes.tail = Tail::None;
        assert_eq!(picture(&mixed, 0, Pose::Stride).width, 1);
    }
}

#[test]
fn a_contact_sheet_has_a_labelled_cell_for_each_species() {
    let mut species = Content::built_in().species;
    species.truncate(2);
    let sheet = contact_sheet(&species);
    assert_eq!(sheet.width, 2 * contact_sheet(&species[..1]).width);
    species[1].name = "Another".to_owned();
    assert_ne!(contact_sheet(&species), sheet);
    assert!(contact_sheet(&[]).width > 0);
}
