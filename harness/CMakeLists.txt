cugrade_library(base base USES OpenSSL::Crypto ${UCHARDET_LIBRARY} $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
cugrade_library(plan plan USES cugrade_base nlohmann_json::nlohmann_json)
cugrade_library(sandbox sandbox USES cugrade_base ${SECCOMP_LIBRARY})
target_include_directories(cugrade_options SYSTEM INTERFACE ${SECCOMP_INCLUDE_DIR} ${UCHARDET_INCLUDE_DIR})
cugrade_library(compile compile USES cugrade_plan cugrade_sandbox)
cugrade_library(ptx ptx USES cugrade_base)
cugrade_library(device device HOT USES cugrade_plan cugrade_ptx)
cugrade_library(alu sim/alu HOT)
cugrade_library(decode sim/decode USES cugrade_alu cugrade_device)
cugrade_library(checkers sim/checkers HOT USES cugrade_decode)
cugrade_library(sim sim HOT USES cugrade_checkers)
cugrade_library(gpu gpu USES cugrade_device ${CMAKE_DL_LIBS})
cugrade_library(worker worker USES cugrade_sim cugrade_gpu cugrade_sandbox)
cugrade_library(client client USES cugrade_compile)

cugrade_program(cugrade-confine sandbox/main.cpp ${CUGRADE_SUPPORT_DIR} cugrade_sandbox)
cugrade_program(cugrade-worker worker/main.cpp ${CUGRADE_SUPPORT_DIR} cugrade_worker)

# These are compiled on first use, by the toolkit found then, whose headers they must match.
file(GLOB shipped_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    guest/*.cpp guest/*.hpp gpu/*.cu plan/element.hpp)
foreach(source ${shipped_sources})
    configure_file(${PROJECT_SOURCE_DIR}/${source} ${CUGRADE_SUPPORT_DIR}/${source} COPYONLY)
endforeach()
