#include "plan.h"

#include "failure.h"

#include <llvm/ADT/STLExtras.h>

namespace hcamp::vs {
namespace {

class planner {
public:
  planner(const std::vector<solution_entry>& entries, const value_table& given) : given_(given) {
    for (const solution_entry& entry : entries)
      llvm::append_range(load(entry.file, entry.wanted).references, entry.dependencies);
    // The list grows as this goes through it.
    for (planned_project& user : projects)
      for (const path& file : user.references)
        load(file, {user.chosen.name, ""});
    for (planned_project& user : projects)
      add_links(user, user);
    while (llvm::any_of(projects, inherit_obstacle)) {
    }

    std::set<const planned_project*> needed;
    for (const solution_entry& entry : entries)
      if (entry.is_built)
        add_needed(load(entry.file, entry.wanted), needed);
    for (planned_project& candidate : projects)
      if (!needed.contains(&candidate) && (candidate.obstacle.empty() || candidate.is_faulty)) {
        candidate.obstacle = "the solution does not build it in this configuration";
        candidate.is_faulty = false;
      }
  }

  std::list<planned_project> projects;

private:
  planned_project& load(const path& file, const configuration& wanted) {
    if (const auto known = std::ranges::find(projects, file, &project::file);
        known != projects.end())
      return *known;
    planned_project& added = projects.emplace_back(planned_project{{file, wanted}});
    try {
      read_project(added, wanted, given_);
      if (added.groups.empty()) {
        added.obstacle = "it has nothing to compile";
        added.kind = product::program; // Nobody needs to link it.
      }
    } catch (const unsupported& reason) {
      added.obstacle = reason.what();
    } catch (const bad_input& fault) {
      added.obstacle = fault.what();
      added.is_faulty = true;
    }
    return added;
  }

  void add_links(planned_project& user, const planned_project& part) {
    for (const path& file : part.references)
      link(user, load(file, {}));
    for (const std::string& name : part.libraries) {
      const auto maker = llvm::find_if(projects, [&](const planned_project& other) {
        return other.kind != product::program &&
               llvm::any_of(other.library_names,
                            [&](llvm::StringRef known) { return known.equals_insensitive(name); });
      });
      if (maker != projects.end())
        link(user, *maker);
      else if (!llvm::is_contained(user.other_libraries, name))
        user.other_libraries.push_back(name);
    }
  }

  void link(planned_project& user, const planned_project& library) {
    if (library.kind == product::program || &library == &user ||
        llvm::is_contained(user.linked_projects, &library))
      return;
    user.linked_projects.push_back(&library);
    if (library.kind == product::static_library)
      add_links(user, library);
  }

  static bool inherit_obstacle(planned_project& user) {
    for (const planned_project* library : user.linked_projects)
      if (user.obstacle.empty() && !library->obstacle.empty()) {
        user.obstacle = "it needs " + library->file.stem().string() + ", which is not built";
        return true;
      }
    return false;
  }

  static void add_needed(const planned_project& user, std::set<const planned_project*>& needed) {
    if (needed.insert(&user).second)
      for (const planned_project* library : user.linked_projects)
        add_needed(*library, needed);
  }

  const value_table& given_;
};

} // namespace

std::list<planned_project> make_plan(const path& solution, const configuration& wanted,
                                     value_table given) {
  const path home = has_extension(solution, ".vcxproj") ? solution_of(solution) : solution;
  given.try_emplace("SolutionDir", escaped(home.parent_path().string()) + '/');
  given.try_emplace("SolutionName", escaped(home.stem().string()));
  return std::move(planner(read_solution(solution, wanted), given).projects);
}

} // namespace hcamp::vs
