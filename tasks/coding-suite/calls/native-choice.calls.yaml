format: native
prompt: >-
  Commit 9f3c2ab on main broke the build, and others have pulled it already. Undo it without rewriting history.
tools:
  - name: reset_branch
    description: Move a branch so that it points at the given commit. All of the commits that came after that one are dropped from the branch.
    parameters: &commit-on-branch
      type: object
      required: [branch, commit]
      properties:
        branch: { type: string, description: The short name of the branch that is to be changed. }
        commit: { type: string, description: "The hash of the commit, in full or shortened." }
  - name: cherry_pick
    description: Add a new commit at the tip of a branch that makes the same changes as the given commit, which may be on any other branch.
    parameters: *commit-on-branch
  - name: revert_commit
    description: Add a new commit at the tip of a branch that makes the opposite changes to the given commit, which stays where it is.
    parameters: *commit-on-branch
  - name: drop_commit
    description: Take the given commit out of a branch, and replay each of the commits that came after it, which gives them all new hashes.
    parameters: *commit-on-branch
expect:
  - { name: revert_commit, arguments: { branch: main, commit: 9f3c2ab } }
