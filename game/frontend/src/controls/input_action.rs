//! Everything that a key or a button can do, in one table.

use gloam_engine::{KeyCode, MouseButton, PadButton, PhysicalButton};
use serde::{Deserialize, Serialize};

/// A set of screens, with one bit for each. Two actions may share a button if no screen has both.
type ScreenSet = u16;

/// A round of Extraction, outside its fights.
const CAVE: ScreenSet = 1;
const FIGHT: ScreenSet = 1 << 1;
const REPLAY: ScreenSet = 1 << 2;
const TITLE: ScreenSet = 1 << 3;
/// The camp's pages of the team and the vault.
const MONSTERS: ScreenSet = 1 << 4;
const HEALER: ScreenSet = 1 << 5;
const FRIENDS: ScreenSet = 1 << 6;
const RESULTS: ScreenSet = 1 << 7;
const DIALOG: ScreenSet = 1 << 8;
const CHAT: ScreenSet = 1 << 9;
/// The gamepad's on-screen keyboard.
const LETTERS: ScreenSet = 1 << 10;
const SHOP: ScreenSet = 1 << 11;
const BESTIARY: ScreenSet = 1 << 12;
/// The dialog in which a monster's four moves are chosen.
const MOVES: ScreenSet = 1 << 13;
const PACK: ScreenSet = 1 << 14;
/// A match of Robot Destruction.
const RAID: ScreenSet = 1 << 15;
const ROUND: ScreenSet = CAVE | RAID;
const CAMP: ScreenSet = MONSTERS | HEALER | FRIENDS | SHOP | BESTIARY;
const EVERYWHERE: ScreenSet = ScreenSet::MAX;
const MENUS: ScreenSet = EVERYWHERE & !ROUND & !REPLAY;
/// The screens that number their tabs or cards.
const NUMBERED: ScreenSet = CAMP | FIGHT | DIALOG | MOVES;

const LEFT_CLICK: MouseButton = MouseButton::Left;
const RIGHT_CLICK: MouseButton = MouseButton::Right;
const MIDDLE_CLICK: MouseButton = MouseButton::Middle;

/// Declares the actions under the headings of the settings' table. Each row gives the action, its
/// description, its screens, at most two default keys, and its default gamepad button if any.
macro_rules! actions {
    ($($heading:literal {
        $($action:ident: $description:literal, $screens:expr, [$($key:ident),*] $(, $pad:ident)?;)*
    })*) => {
        /// The settings file names an action in snake case, so a released action keeps its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum InputAction {
            $($($action,)*)*
        }

        impl InputAction {
            pub const ALL: [Self; [$($($description,)*)*].len()] = [$($(Self::$action,)*)*];
            pub const BY_HEADING: &[(&str, &[Self])] = &[$(($heading, &[$(Self::$action),*])),*];

            pub fn describe(self) -> &'static str {
                match self {
                    $($(Self::$action => $description,)*)*
                }
            }

            fn screens(self) -> ScreenSet {
                match self {
                    $($(Self::$action => $screens,)*)*
                }
            }

            pub fn usual_buttons(self) -> Vec<PhysicalButton> {
                use KeyCode::*;
                match self {
                    $($(Self::$action => vec![$($key.into(),)* $(PadButton::$pad.into())?],)*)*
                }
            }
        }
    };
}

actions! {
    "In a round" {
        Up: "Move up", ROUND, [KeyW, ArrowUp], Up;
        Down: "Move down", ROUND, [KeyS, ArrowDown], Down;
        Left: "Move left", ROUND, [KeyA, ArrowLeft], Left;
        Right: "Move right", ROUND, [KeyD, ArrowRight], Right;
        Sprint: "Sprint", ROUND, [ShiftLeft, ShiftRight], LeftTrigger;
        Primary: "Throw or fire", ROUND, [LEFT_CLICK, Space], RightTrigger;
        NextChain: "Next chain or kit", ROUND, [KeyQ], RightBumper;
        Map: "Large map", ROUND | REPLAY, [KeyM], North;
        Ability: "Kit’s ability", RAID, [KeyE, RIGHT_CLICK], LeftBumper;
        Drop: "Drop the core", RAID, [KeyG], West;
        Ping: "Ping", ROUND, [KeyR, MIDDLE_CLICK], South;
        Phrases: "Set phrases", ROUND, [KeyV], East;
        Chat: "Chat", ROUND, [KeyT], LeftStick;
        Scoreboard: "Scoreboard", RAID | REPLAY, [Tab], Select;
        AimUp: "Aim up", ROUND, [KeyI];
        AimDown: "Aim down", ROUND, [KeyK];
        AimLeft: "Aim left", ROUND, [KeyJ];
        AimRight: "Aim right", ROUND, [KeyL];
        Menu: "Open the menu", ROUND | FIGHT, [Escape], Start;
    }
    "In the cave" {
        Pack: "Open the pack", CAVE | PACK, [KeyB], West;
        Remedy: "Use the best remedy", CAVE | PACK, [KeyH], LeftBumper;
        NextContract: "Trail to the next contract", CAVE, [KeyN], Select;
    }
    "In a fight" {
        Catch: "Catch", FIGHT, [KeyC], West;
        Swap: "Swap", FIGHT, [KeyX], North;
        Flee: "Flee", FIGHT, [KeyF], RightBumper;
    }
    "Moves, kits and tabs" {
        Choice1: "Choice 1", NUMBERED | ROUND, [Digit1, Numpad1];
        Choice2: "Choice 2", NUMBERED | ROUND, [Digit2, Numpad2];
        Choice3: "Choice 3", NUMBERED | ROUND, [Digit3, Numpad3];
        Choice4: "Choice 4", NUMBERED | ROUND, [Digit4, Numpad4];
        Choice5: "Choice 5", NUMBERED, [Digit5, Numpad5];
        Choice6: "Choice 6", NUMBERED, [Digit6, Numpad6];
        Choice7: "Choice 7", NUMBERED, [Digit7, Numpad7];
        Choice8: "Choice 8", NUMBERED, [Digit8, Numpad8];
        Choice9: "Choice 9", NUMBERED, [Digit9, Numpad9];
        Choice10: "Choice 10", NUMBERED, [Digit0, Numpad0];
        PreviousTab: "Previous tab", CAMP, [KeyQ], LeftBumper;
        NextTab: "Next tab", CAMP, [KeyE], RightBumper;
    }
    "In every menu" {
        MenuUp: "Go up", MENUS, [ArrowUp], Up;
        MenuDown: "Go down", MENUS, [ArrowDown], Down;
        MenuLeft: "Go left", MENUS, [ArrowLeft], Left;
        MenuRight: "Go right", MENUS, [ArrowRight], Right;
        MenuNext: "Next button", MENUS & !CHAT, [Tab];
        Confirm: "Press", MENUS, [Enter, Space], South;
        Back: "Go back", MENUS | REPLAY, [Escape], East;
        ScrollUp: "Scroll up", MENUS, [PageUp];
        ScrollDown: "Scroll down", MENUS, [PageDown];
        NetGraph: "Net graph", EVERYWHERE, [F3];
        FullScreen: "Full screen", EVERYWHERE, [F11];
    }
    "On the title screen" {
        Host: "Host a game", TITLE, [KeyH];
        Find: "Find games", TITLE, [KeyF];
        PasteInvite: "Paste an invite", TITLE, [KeyV], West;
        Replays: "Replays", TITLE, [KeyR];
        Settings: "Settings", TITLE | CAMP | DIALOG, [KeyS], Select;
    }
    "In camp" {
        Play: "Enter the cave, or play again", CAMP | RESULTS | DIALOG, [KeyG], Start;
        PlayRobots: "Robot Destruction", CAMP, [KeyB], North;
        Friends: "Friends", CAMP, [KeyF], RightTrigger;
        Earlier: "Move a monster earlier", MONSTERS, [KeyA];
        Later: "Move a monster later", MONSTERS, [KeyD];
        Transfer: "To the vault or the team", MONSTERS, [KeyV], West;
        Rename: "Rename", MONSTERS, [KeyR];
        Lock: "Lock", MONSTERS, [KeyL];
        Pick: "Pick", MONSTERS, [KeyP];
        Release: "Release", MONSTERS, [KeyX];
        Moves: "A monster’s moves", MONSTERS, [KeyM], LeftTrigger;
        SuggestMoves: "Suggest four moves", MOVES, [KeyM], North;
        SaveMoves: "Save the moves", MOVES, [KeyS], Start;
        Evolve: "Evolve", MONSTERS, [KeyU];
        Charm: "Charm", MONSTERS, [KeyC];
        Bond: "Bond", MONSTERS, [KeyO];
        Heal: "Heal", HEALER, [KeyH], West;
        NextShelf: "Next shelf of the shop", SHOP, [KeyN], West;
        Claim: "Claim a reward", BESTIARY, [KeyC], West;
    }
    "With friends" {
        Invite: "Invite", FRIENDS, [KeyI];
        Accept: "Accept an invitation", DIALOG, [KeyY], North;
        TakeBot: "Take a bot", FRIENDS, [KeyA];
        CopyInvite: "Copy the internet invite", FRIENDS, [KeyC];
        Follow: "Follow a friend", FRIENDS | RESULTS, [KeyW], West;
        Channel: "Next chat channel", CHAT, [Tab], RightBumper;
    }
    "In a replay" {
        ReplayPause: "Pause", REPLAY, [Space, Enter], South;
        SkipBack: "Skip back", REPLAY, [ArrowLeft], Left;
        SkipOn: "Skip on", REPLAY, [ArrowRight], Right;
        Faster: "Faster", REPLAY, [ArrowUp], Up;
        Slower: "Slower", REPLAY, [ArrowDown], Down;
        StepBack: "One frame back", REPLAY, [Comma], LeftTrigger;
        StepOn: "One frame on", REPLAY, [Period], RightTrigger;
        EarlierMark: "Earlier mark", REPLAY, [KeyB], LeftBumper;
        LaterMark: "Later mark", REPLAY, [KeyN], RightBumper;
        ToStart: "To the start", REPLAY, [Home];
        ToEnd: "To the end", REPLAY, [End];
    }
    "In the net graph" {
        PreviousKnob: "Previous knob", EVERYWHERE, [F5];
        NextKnob: "Next knob", EVERYWHERE, [F6];
        KnobDown: "Turn the knob down", EVERYWHERE, [F7];
        KnobUp: "Turn the knob up", EVERYWHERE, [F8];
    }
    "On the gamepad’s keyboard" {
        LettersPage: "Other letters", LETTERS, [], LeftBumper;
        LettersSpace: "Space", LETTERS, [], North;
        LettersErase: "Erase", LETTERS, [], West;
        LettersDone: "Done", LETTERS, [], Start;
    }
}

impl InputAction {
    /// The actions that choose a tab, a move or a kit by its place.
    pub const CHOICES: [Self; 10] = {
        use InputAction::*;
        [Choice1, Choice2, Choice3, Choice4, Choice5, Choice6, Choice7, Choice8, Choice9, Choice10]
    };

    /// Whether some screen has both actions, which therefore need different buttons. Going back
    /// and opening the menu may share one, since a fight goes back first.
    pub fn clashes_with(self, other: Self) -> bool {
        let may_share =
            matches!((self, other), (Self::Back, Self::Menu) | (Self::Menu, Self::Back));
        self.screens() & other.screens() != 0 && !may_share
    }

    /// Whether the action belongs to any screen that has buttons to click.
    pub fn is_in_a_menu(self) -> bool {
        self.screens() & MENUS != 0
    }

    /// Whether the action is one of those that work all menus alike.
    pub fn is_in_every_menu(self) -> bool {
        self.screens() & Self::MenuNext.screens() == Self::MenuNext.screens()
    }
}
