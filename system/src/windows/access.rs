//! Restricts who may open a file, with an access control list.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
use windows_sys::Win32::Security::{
    ACL_REVISION, AddAccessAllowedAceEx, CONTAINER_INHERIT_ACE, DACL_SECURITY_INFORMATION,
    GetTokenInformation, InitializeAcl, OBJECT_INHERIT_ACE, SE_DACL_PRESENT, SE_DACL_PROTECTED,
    SECURITY_DESCRIPTOR, SetFileSecurityW, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::FILE_ALL_ACCESS;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::{check, wide};

/// Aligned room for a user's id, of at most 68 bytes, and the structure around it.
type Buffer = [u64; 32];
const BUFFER_BYTES: u32 = size_of::<Buffer>() as u32;

/// Lets only this process's user open a file, or a folder and what is put in it.
pub fn make_private(path: &Path) -> io::Result<()> {
    let inheritance = if path.is_dir() { OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE } else { 0 };
    let mut user = Buffer::default();
    let mut list = Buffer::default();
    let path = wide(path);
    let user = user.as_mut_ptr();
    let list = list.as_mut_ptr().cast();
    // The list is protected, so that it inherits nothing from the folder above.
    let mut descriptor = SECURITY_DESCRIPTOR {
        Revision: 1,
        Control: SE_DACL_PRESENT | SE_DACL_PROTECTED,
        Dacl: list,
        ..Default::default()
    };
    // SAFETY: each buffer is as large as is said, and outlives its uses. The id points into `user`.
    let result = unsafe {
        let mut token = null_mut();
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.cast(),
            BUFFER_BYTES,
            &mut 0,
        ))?;
        let id = (*user.cast::<TOKEN_USER>()).User.Sid;
        check(InitializeAcl(list, BUFFER_BYTES, ACL_REVISION))?;
        check(AddAccessAllowedAceEx(list, ACL_REVISION, inheritance, FILE_ALL_ACCESS, id))?;
        let descriptor = (&raw mut descriptor).cast();
        check(SetFileSecurityW(path.as_ptr(), DACL_SECURITY_INFORMATION, descriptor))
    };
    match result.as_ref().map_err(|error| error.raw_os_error().map(i32::cast_unsigned)) {
        // FAT, as on a memory stick, has no access control.
        Err(Some(ERROR_NOT_SUPPORTED | ERROR_INVALID_FUNCTION)) => Ok(()),
        _ => result,
    }
}
