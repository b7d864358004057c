//! `copy_database`, between SQLite and PostgreSQL.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::postgres_database::execute;
use super::*;
use crate::maintenance::backup::back_up;
use crate::runtime::runtime;
use crate::tables::schema;
use crate::{CopyError, OpenError, copy_database, database};

#[test]
fn a_database_moves_whole_into_postgres_and_out_again_as_a_backup() {
    let postgres = PostgresDatabase::new();
    let source = folder_with(FORMAT_2);
    let restored = tempdir().unwrap();
    let from = DatabaseUrl::in_folder(source.path());
    let to = postgres.url.parse().unwrap();
    assert_eq!(copy_database(&from, &to).unwrap().monsters, 4);
    assert!(matches!(copy_database(&from, &to), Err(CopyError::NotEmpty(_))));
    back_up(&to, &restored.path().join(DATABASE_FILE), |_| ()).unwrap();

    assert_holds_the_fixture(&mut postgres.open(source.path()), &[fixture_ban()]);
    assert_holds_the_fixture(&mut open_store(restored.path()), &[fixture_ban()]);
}

/// The name and the contents of each file in a folder.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn a_copy_changes_neither_its_source_nor_a_target_that_it_refuses() {
    let [source, taken] = [FORMAT_2; 2].map(folder_with);
    let empty = tempdir().unwrap();
    let [from, to_taken, to_empty] =
        [&source, &taken, &empty].map(|folder| DatabaseUrl::in_folder(folder.path()));
    let before = [&source, &taken].map(|folder| files_in(folder.path()));
    assert!(matches!(copy_database(&from, &to_taken), Err(CopyError::NotEmpty(_))));
    assert!(matches!(copy_database(&from, &from), Err(CopyError::NotEmpty(_))));
    copy_database(&from, &to_empty).unwrap();
    assert!([&source, &taken].map(|folder| files_in(folder.path())) == before);

    let mut server = open_store(empty.path());
    assert_holds_the_fixture(&mut server, &[fixture_ban()]);
    let in_use = copy_database(&to_empty, &DatabaseUrl::in_folder(tempdir().unwrap().path()));
    assert!(matches!(in_use, Err(CopyError::Open(OpenError::Shared { .. }))));
}

#[test]
fn an_older_postgres_database_is_copied_without_being_migrated() {
    let postgres = PostgresDatabase::new();
    let target = tempdir().unwrap();
    let from: DatabaseUrl = postgres.url.parse().unwrap();
    let to = DatabaseUrl::in_folder(target.path());
    assert!(
        copy_database(&from, &to)
            .unwrap_err()
            .to_string()
            .contains("does not hold Gloamrun's tables")
    );
    assert!(files_in(target.path()).is_empty());

    let runtime = runtime().unwrap();
    let mut source = runtime.block_on(database::connect(&from)).unwrap();
    runtime.block_on(schema::migrate_to(&mut source, 2)).unwrap();
    let wren =
        "INSERT INTO characters (id, owner, name, folded_name) VALUES (1, 'x', 'Wren', 'wren')";
    execute(&postgres.url, wren);
    assert_eq!(copy_database(&from, &to).unwrap().characters, 1);
    assert_eq!(runtime.block_on(schema::stored_format(&mut source, "")).unwrap(), 2);
}

#[test]
fn a_copy_takes_every_page_of_characters() {
    let postgres = PostgresDatabase::new();
    let folder = folder_with(FORMAT_2);
    let sql = "WITH RECURSIVE n(id) AS (SELECT 2 UNION SELECT id + 1 FROM n WHERE id < 200)
               INSERT INTO characters (id, owner, name, folded_name)
               SELECT id, 'x', id, id FROM (SELECT id FROM n UNION SELECT 4000000000)";
    run_external_sql(folder.path(), sql);
    let copied =
        copy_database(&DatabaseUrl::in_folder(folder.path()), &postgres.url.parse().unwrap());
    assert_eq!(copied.unwrap().characters, 201);
}
